#include "common/ai/driving/situation.h"

#include <algorithm>

namespace switchback {

Situation::Situation(const World& its_world, const Atlas& its_atlas,
                     const HandlingEstimate& its_handling, const VehicleState& vehicle,
                     std::span<const ObservedVehicle> seen)
    : world(its_world),
      atlas(its_atlas),
      handling(its_handling),
      own(vehicle),
      spec(world.spec(own.model)),
      vehicles(seen),
      dt(world.tick_seconds()),
      at(own.body.position.xy()),
      velocity(own.body.velocity.xy()),
      forward(unit(rotate(own.body.orientation, kForward).xy())),
      speed(own.body.forward_speed()),
      course(unit(mix(forward, unit(velocity), saturate(speed / 3 - 0.5)))),
      ground(atlas.ground_under(world.level(), own.body.position)),
      cornering(handling.cornering(ground.friction)),
      towing(std::ranges::any_of(
          seen, [&](const ObservedVehicle& other) { return other.state->tow.tug == own.id; })) {}

bool Situation::is_overhead(const VehicleState& other) const {
  const Vec3& place = other.body.position;
  return world.spec(other.model).domain == MovementDomain::kAir &&
         place.z > world.ground_height(under(place)).value_or(place.z) + 6;
}

bool Situation::can_collide_with(const VehicleState& other) const {
  const Vec3 apart = other.body.position - own.body.position;
  return other.id != own.id && other.tow.tug != own.id && !own.holds(other.id) &&
         world.spec(other.model).is_solid && std::abs(apart.z) < 3.5 + 0.25 * length(apart.xy()) &&
         !is_overhead(other);
}

}  // namespace switchback
