#include "client/desktop/effects/scrapes.h"

#include "client/desktop/scene/view.h"

namespace switchback::desktop {
namespace {

constexpr double kReach = 0.08;         // m from a corner, within which it touches
constexpr double kMinSpeed = 2;         // m/s
constexpr double kFullSparkSpeed = 16;  // m/s

bool meets_solid(const World& world, const Vec3& corner, const Vec3& outward) {
  return world.cast(corner - outward * kReach, corner + outward * kReach).has_value();
}

// How fast the corner slides along another vehicle. To close on it or rebound is no scrape.
double speed_along_vehicle(const ShownTick& shown, const VehicleState& own, const Vec3& corner) {
  for (const ShownVehicle& each : shown.vehicles) {
    const VehicleState& other = each.state;
    const VehicleSpec& spec = shown.world->spec(other.model);
    if (other.id == own.id || !other.chassis_touching || spec.is_prop) continue;
    const Box& chassis = spec.chassis;
    const Frame frame = other.body.frame();
    if (distance_to(chassis, frame.to_local(corner)) >= kReach) continue;
    // They meet on the face that the vehicle's middle is farthest beyond.
    const Vec3 beyond =
        absolute(frame.to_local(own.body.position) - chassis.center()) - chassis.half_size();
    const Vec3 normal = beyond.z > std::max(beyond.x, beyond.y) ? frame.axes.up
                        : beyond.x > beyond.y                   ? frame.axes.forward
                                                                : frame.axes.left;
    return length(cross(own.body.velocity_at(corner) - other.body.velocity_at(corner), normal));
  }
  return 0;
}

}  // namespace

std::vector<Scrape> scrapes_of(const ShownTick& shown, const VehicleState& vehicle) {
  const World& world = *shown.world;
  std::vector<Scrape> scrapes;
  if (!vehicle.chassis_touching || world.spec(vehicle.model).is_prop) return scrapes;
  const Level& level = world.level();
  const Box& chassis = world.spec(vehicle.model).chassis;
  const Frame frame = vehicle.body.frame();
  for (const int corner : {0, 1, 2, 3, 4, 5, 6, 7}) {
    const Vec3 side{corner % 2 == 0 ? 1.0 : -1.0, corner % 4 < 2 ? 1.0 : -1.0,
                    corner < 4 ? 1.0 : -1.0};
    const Vec3 at = frame.to_world(chassis.center() + component_product(chassis.half_size(), side));
    if (level.water_height_at(at.xy()).value_or(at.z) > at.z) continue;
    const bool on_terrain = at.z < level.terrain.height_at(at.xy()) + kReach;
    const double speed = on_terrain || meets_solid(world, at, frame.axes.to_world(side))
                             ? length(vehicle.body.velocity_at(at))
                             : speed_along_vehicle(shown, vehicle, at);
    const double force = saturate((speed - kMinSpeed) / (kFullSparkSpeed - kMinSpeed));
    if (force > 0) scrapes.push_back({at, force, on_terrain});
  }
  return scrapes;
}

}  // namespace switchback::desktop
