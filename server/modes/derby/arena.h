// Where a derby is fought: the [arena] table of a level, and the places in and around it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/value_fields.h"
#include "common/level/level.h"
#include "common/sim/world.h"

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

  void serialize(auto& ar) {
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

// For vehicles of a radius: evenly around the arena and facing its middle, in as many rings as it
// takes. There are fewer than `count` if the arena has no room for so many.
std::vector<Placement> starting_places(const Arena& arena, std::size_t count, double radius);

// Free ground near the vehicle, and well inside the arena's wall.
Placement place_in_arena(const World& world, const Arena& arena, const VehicleState& vehicle);

// Whether a vehicle at a point is in the arena, or can reach into it.
bool reaches_into(const Arena& arena, const VehicleSpec& spec, Vec2 at);

// Free ground out of reach of the arena, or if the level has none, the farthest from its middle.
Placement place_away_from_arena(const World& world, const Arena& arena,
                                const VehicleState& vehicle);

}  // namespace switchback
