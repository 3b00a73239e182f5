// The list of the server's settings, and the checks that span several.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "server/ops/options.h"
#include "server/ops/options/setting_table.h"

namespace switchback {

// Settings as they are given, before they have been checked together.
struct OptionsDraft {
  OptionsDraft();
  OptionsDraft(const OptionsDraft&) = delete;
  OptionsDraft& operator=(const OptionsDraft&) = delete;

  ServerOptions options;
  std::string bind = "0.0.0.0";
  std::uint16_t port = kDefaultPort;
  std::optional<std::string> password;
  std::optional<std::string> admin_token;
  SettingTable table;  // writes to the above
};

// Both throw InputError. The first fills in what follows from other settings.
void reconcile(OptionsDraft& draft);
// Loads the secrets, and sees that files and hosts exist.
void look_up(OptionsDraft& draft);

}  // namespace switchback
