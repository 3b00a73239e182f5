// The server's settings, each declared once for its flag, its variable and its key.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "server/modes/registry.h"
#include "server/ops/options.h"
#include "server/ops/options/setting_table.h"

namespace switchback {

// Settings as they are given, before they have been checked together.
struct UnresolvedOptions {
  struct ModeOptionValue {
    const ModeEntry& mode;
    const ModeOption& option;
    std::string choice;
    std::optional<int> number;
  };

  UnresolvedOptions();
  UnresolvedOptions(const UnresolvedOptions&) = delete;
  UnresolvedOptions& operator=(const UnresolvedOptions&) = delete;

  ServerOptions options;
  std::string bind = "0.0.0.0";
  std::uint16_t port = kDefaultPort;
  std::optional<std::string> password;
  std::optional<std::string> admin_token;
  std::vector<std::string> script_settings;
  std::deque<ModeOptionValue> mode_options;
  SettingTable table;  // writes to the above
};

}  // namespace switchback
