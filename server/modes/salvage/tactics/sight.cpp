#include "server/modes/salvage/tactics/sight.h"

#include <algorithm>

#include "common/ai/driving/turret_control.h"
#include "common/ai/planar_geometry.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

constexpr double kHighestInGrass = 3;  // m, of a center of mass
constexpr double kHearingRange = 10;   // m, within which the angle does not matter

Vec3 eye_of(const World& world, const VehicleState& vehicle) {
  return vehicle.body.position + kUp * world.spec(vehicle.model).chassis.max.z;
}

bool has_line_of_sight(const World& world, const VehicleState& watcher, const VehicleState& other) {
  const Vec3 shoulder = mix(other.body.position, eye_of(world, other), 0.5);
  return !world.cast(eye_of(world, watcher), shoulder);
}

bool is_hidden_by_grass(const Level& level, const VehicleState& vehicle) {
  constexpr double kCreepingSpeed = 4;  // m/s
  return length(vehicle.body.velocity) < kCreepingSpeed &&
         level.grass_depth_at(vehicle.body.position.xy()) > 0;
}

double visibility(const World& world, const VehicleState& watcher, const Sight& sight,
                  const VehicleState& other) {
  const Vec3 apart = other.body.position - watcher.body.position;
  const double gap = length(apart);
  if (gap >= sight.range) return 0;
  const Vec3& at = other.body.position;
  const bool is_low = at.z < world.level().terrain.height_at(at.xy()) + kHighestInGrass;
  const double range = is_low && is_hidden_by_grass(world.level(), other)
                           ? std::min(sight.grass_range, sight.range)
                           : sight.range;
  const double bearing = turn_between(rotate(watcher.body.orientation, kForward).xy(), apart.xy());
  const bool in_view =
      gap < range && (gap < kHearingRange || std::abs(bearing) <= sight.half_angle);
  return in_view && has_line_of_sight(world, watcher, other) ? 1 - gap / range : 0;
}

Input aim_and_fire(const World& world, const VehicleState& own, const VehicleState& other,
                   Input input) {
  if (!world.params(own.model).turret) return input;
  return with_turret_aimed_at(world, own, own.body.frame().to_local(other.body.position), input,
                              has_line_of_sight(world, own, other));
}

}  // namespace switchback
