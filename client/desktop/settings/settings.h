// What the menu remembers from one run to the next.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "client/desktop/render/quality.h"
#include "client/desktop/text/language.h"
#include "common/core/field.h"
#include "common/platform/address.h"
#include "proto/messages/messages.h"

namespace switchback::desktop {

inline constexpr std::size_t kMaxRecentServers = 8;
inline constexpr std::size_t kMaxTypedText = 256;  // bytes
inline constexpr int kMaxHostedAi = 31;  // with the player, they fill the circuit's 32 places

constexpr auto enum_names(Quality /*tag*/) {
  return std::to_array<std::string_view>({"auto", "low", "high"});
}

struct HostSettings {
  std::string level = "valley";  // a shipped name or a path
  std::string mode;              // as the server's --mode takes it; empty for its default
  int ai = 3;
  bool open = false;          // to other machines
  int port = kDefaultPort;    // while open
  bool port_mapping = false;  // while open, to the internet too

  bool operator==(const HostSettings&) const = default;
  void serialize(auto& ar) {
    ar(field("level", level, any().at_most(4096)),
       field("mode", mode, any().at_most(kMaxTypedText)), field("ai", ai, within(0, kMaxHostedAi)),
       field("open", open), field("port", port, within(1, 65535)),
       field("port_mapping", port_mapping));
  }
};

struct RecentServer {
  std::string address;  // as the user typed it

  bool operator==(const RecentServer&) const = default;
  void serialize(auto& ar) {
    ar(field("address", address, any().at_most(kMaxTypedText).required()));
  }
};

struct Settings {
  std::string name = "Player";
  std::string vehicle = "sedan";  // empty for the server's first
  bool spectate = false;
  Language language = Language::kEnglish;
  Quality quality = Quality::kAuto;
  double volume = 1;
  Aids aids_off;
  HostSettings host;
  std::vector<RecentServer> recent;  // the latest first

  // Puts it first among the recent ones, and drops the oldest if there are too many.
  void remember(const std::string& address);

  bool operator==(const Settings&) const = default;
  void serialize(auto& ar) {
    ar(field("name", name, any().at_most(kMaxNameSize)),
       field("vehicle", vehicle, any().at_most(kMaxTypedText)), field("spectate", spectate),
       field("language", language), field("quality", quality),
       field("volume", volume, within(0, 1)), field("aids_off", aids_off), field("host", host),
       field("recent", recent, any().at_most(kMaxRecentServers)));
  }
};

// `file` is for messages. Throws InputError.
Settings parse_settings(std::string_view bytes, const std::string& file);
std::string to_toml(const Settings& settings);

}  // namespace switchback::desktop
