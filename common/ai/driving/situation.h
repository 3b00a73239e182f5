// What a driver knows in one tick, seen from above, and what it decides.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "common/ai/driver.h"
#include "common/core/scalar.h"
#include "common/sim/world.h"

namespace switchback {

constexpr Vec2 left_of(Vec2 direction) { return {-direction.y, direction.x}; }
inline Vec2 unit(Vec2 v) { return length(v) > 1e-9 ? v * (1 / length(v)) : Vec2{1, 0}; }
// Counterclockwise, in (-pi, pi].
inline double turn_between(Vec2 from, Vec2 to) {
  return std::atan2(cross(from, to), dot(from, to));
}

// Far vehicles are shown in the past, so this brings one to the present.
inline Vec2 position_of(const Sighting& other) {
  return other.state->body.position.xy() + other.state->body.velocity.xy() * other.lag;
}

struct Situation {
  Situation(const World& its_world, const VehicleState& vehicle, std::span<const Sighting> shown)
      : world(its_world),
        own(vehicle),
        outline(world.outline(own.model)),
        vehicles(shown),
        step(world.tick_seconds()),
        at(own.body.position.xy()),
        velocity(own.body.velocity.xy()),
        forward(unit(rotate(own.body.orientation, kForward).xy())),
        speed(own.body.forward_speed()) {
    const Level& level = world.level();
    grip = kGravity * outline.grip;
    if (outline.habitat == Habitat::kLand) {
      grip *= level.surfaces[level.terrain.surface_at(at)].friction;
    } else if (outline.habitat == Habitat::kWater) {
      grip = std::clamp(square(outline.top_speed) / 60, 0.5, 3.0);  // a fast hull is a nimble one
    }
  }

  // Whether another vehicle is in flight, too high to be in the way.
  bool is_overhead(const VehicleState& other) const {
    const Vec3& place = other.body.position;
    return world.outline(other.model).habitat == Habitat::kAir &&
           place.z > world.ground_height(place.xy()).value_or(place.z) + 6;
  }

  // How far ahead to steer for: far enough to be stable, near enough not to cut corners.
  double reach() const { return 4 + outline.wheelbase + 0.7 * std::abs(speed); }

  const World& world;
  const VehicleState& own;
  const Outline& outline;
  std::span<const Sighting> vehicles;  // with its own
  double step;                         // s
  Vec2 at;
  Vec2 velocity;
  Vec2 forward;
  double speed;     // along the nose
  double grip = 0;  // the most sideways acceleration on this ground
};

struct Aim {
  Vec2 point;
  double speed = 0;
  double passing_side = 1;  // of what is dead ahead; 1 is left and -1 is right
};

}  // namespace switchback
