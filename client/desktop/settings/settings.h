// What the menu remembers from one run to the next.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "client/desktop/render/quality.h"
#include "client/desktop/settings/host_settings.h"
#include "client/desktop/settings/preferences.h"
#include "client/desktop/text/language.h"
#include "common/core/field.h"
#include "common/platform/address.h"
#include "proto/messages/messages.h"

namespace switchback::desktop {

inline constexpr std::size_t kMaxRecentServers = 8;

constexpr auto enum_names(Quality /*tag*/) {
  return std::to_array<std::string_view>({"auto", "low", "high"});
}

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
  int paint = 0;         // counted from 1, or 0 for any
  int replays_mb = 200;  // that the replays of local games may take
  Language language = Language::kEnglish;
  Quality quality = Quality::kAuto;
  double volume = 1;
  Aids aids_off;
  Preferences preferences;
  HostSettings host;
  std::vector<RecentServer> recent;  // the latest first

  // Puts it first among the recent ones, and drops the oldest if there are too many.
  void remember(const std::string& address);

  bool operator==(const Settings&) const = default;
  void serialize(auto& ar) {
    ar(field("name", name, any().at_most(kMaxNameSize)),
       field("vehicle", vehicle, any().at_most(kMaxPathSetting)), field("spectate", spectate),
       field("paint", paint, within(0, 16)), field("replays_mb", replays_mb, within(0, 100000)),
       field("language", language), field("quality", quality),
       field("volume", volume, within(0, 1)), field("aids_off", aids_off),
       field("preferences", preferences), field("host", host),
       field("recent", recent, any().at_most(kMaxRecentServers)));
  }
};

// `file` is for messages. Throws InputError.
Settings parse_settings(std::string_view bytes, const std::string& file);
std::string to_toml(const Settings& settings);

}  // namespace switchback::desktop
