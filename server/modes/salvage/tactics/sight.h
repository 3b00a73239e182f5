// What one vehicle's crew can see of another.
#pragma once

#include "common/sim/world.h"

namespace switchback {

struct Sight {
  double range = 70;        // m
  double half_angle = 1;    // radians from the nose
  double grass_range = 12;  // m, for a vehicle that the grass hides
};

Vec3 eye_of(const World& world, const VehicleState& vehicle);
bool has_line_of_sight(const World& world, const VehicleState& watcher, const VehicleState& other);
// It is in tall grass, and slow.
bool is_hidden_by_grass(const Level& level, const VehicleState& vehicle);
// 0 if it is unseen. Otherwise it rises from there at the end of the range to 1 at no distance.
double visibility(const World& world, const VehicleState& watcher, const Sight& sight,
                  const VehicleState& other);

// The input with the gun, if there is one, on another vehicle, and firing when nothing is between.
Input aim_and_fire(const World& world, const VehicleState& own, const VehicleState& other,
                   Input input);

}  // namespace switchback
