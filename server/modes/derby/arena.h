// Where a derby is fought: the [arena] table of a level.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/core/value_fields.h"
#include "common/level/level.h"

namespace switchback {

struct Arena {
  static constexpr std::string_view kName = "arena";

  Vec2 center;
  double radius = 40;

  bool holds(Vec2 at) const { return length(at - center) < 1.1 * radius; }

  void resolve(const std::string& /*level_path*/, Level& level,
               std::vector<Problem>& problems) const {
    if (!level.terrain.covers(center))
      problems.push_back({"arena.center_m", "lies outside the terrain"});
  }

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("center_m", center, kPlaceRule.required()),
       field("radius_m", radius, within(15, 1000)));
  }
};

// Without the table, it lies around the first spawn point.
inline Arena arena_of(const Level& level) {
  const Value& table = level.mode_tables[Arena::kName];
  if (!table.is_null() || level.spawns.empty()) return from_value<Arena>(table);
  return {level.spawns.front().at.xy()};
}

}  // namespace switchback
