// The game values as one viewer's HUD reads them. proto/values/hud.h defines the widgets.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "client/replica/view.h"
#include "proto/values/game_values.h"
#include "proto/values/hud.h"

namespace switchback::desktop {

struct TableRow : hud::Row {
  VehicleId vehicle = kNoVehicle;
};

struct HudValues {
  static constexpr std::size_t kMaxOfAKind = 128;

  const GameValues& game;
  std::uint32_t player = 0;  // 0 in a replay
  VehicleId followed = kNoVehicle;
  Tick tick = 0;
  double tick_seconds = 0;

  // In order of precedence.
  std::array<ValueOwner, 3> owners() const {
    return {of_player(player), of_vehicle(followed), kOfWorld};
  }

  // A widget of which one is shown at most.
  template <class Widget>
  std::optional<Widget> one() const {
    for (const ValueOwner owner : owners()) {
      if (std::optional<Widget> widget = game.read<Widget>(owner)) return widget;
    }
    return std::nullopt;
  }

  // Those of every owner, but of markers with one name only the first.
  template <class Widget>
  std::vector<Widget> all() const {
    std::vector<Widget> widgets;
    std::set<std::string_view> names;
    for (const ValueOwner owner : owners()) {
      for (const GameValues::Entry& entry : game.list(owner, Widget::kName)) {
        if (widgets.size() == kMaxOfAKind) return widgets;
        if (entry.name.substr(0, entry.name.find('.')) != Widget::kName) continue;
        if (std::is_same_v<Widget, hud::Marker> && !names.insert(entry.name).second) continue;
        widgets.push_back(from_value<Widget>(entry.value));
      }
    }
    return widgets;
  }

  // Those that have a place.
  std::vector<hud::Ghost> ghosts() const;
  // At most `count`, by position: the first three, and those around the followed vehicle's.
  std::vector<TableRow> rows(std::size_t count) const;

  double seconds_since(Tick then) const { return static_cast<double>(tick - then) * tick_seconds; }
  // As in 1:07.2.
  std::string timer_text(const hud::Timer& timer) const;
  // These two are in the language of the `UiContext`. `distance` is in meters.
  std::string text(const hud::Text& source, double distance = 0) const;
  std::string name_of(const PlayerView& driver) const;
};

// For `--status-file`: the count of "ghosts", the "banner", and the "card" as its title and lines,
// each a label and a value, with " | " between them. Timers are left out, since they never rest.
void report_hud(const HudValues& values, std::map<std::string_view, std::string>& status);

}  // namespace switchback::desktop
