// What a driver knows in one tick, seen from above, and what it decides.
#pragma once

#include <span>

#include "common/ai/atlas.h"
#include "common/ai/driver.h"
#include "common/ai/driving/handling.h"
#include "common/ai/driving/plane.h"

namespace switchback {

// Far vehicles are shown in the past, so this brings one to the present.
inline Vec2 position_of(const SeenVehicle& other) {
  return other.state->body.position.xy() + other.state->body.velocity.xy() * other.lag;
}

struct Situation {
  Situation(const World& its_world, const Atlas& its_atlas, const Handling& its_handling,
            const VehicleState& vehicle, std::span<const SeenVehicle> seen);

  // Whether another vehicle is in flight, too high to be in the way.
  bool is_overhead(const VehicleState& other) const;
  // Whether a vehicle is neither its own, nor towed or held by it, nor on another level.
  bool may_meet(const VehicleState& other) const;
  // The ground at a place, for one who comes to it from ground at about this height.
  Footing footing_at(Vec2 place, double height) const {
    return atlas.footing({place.x, place.y, height + 2});
  }

  // How far ahead to steer for: far enough to be stable, near enough not to cut corners.
  double reach() const { return 4 + outline.wheelbase + 0.7 * std::abs(speed); }
  double time() const { return static_cast<double>(world.tick()) * step; }
  // The sideways acceleration of its present turn.
  double turning() const { return speed * own.body.angular_velocity.z; }

  const World& world;
  const Atlas& atlas;
  const Handling& handling;
  const VehicleState& own;
  const Outline& outline;
  std::span<const SeenVehicle> vehicles;  // with its own
  double step;                            // s
  Vec2 at;
  Vec2 velocity;
  Vec2 forward;
  double speed;  // along the nose
  // The way that it is going, which a sliding car's nose does not show.
  Vec2 course;
  Footing footing;
  double grip;  // the most sideways acceleration on this ground
  bool towing = false;
};

// A place on a line, and a lane beside it.
struct Trail {
  const DrivingLine* line = nullptr;
  double along = 0;
  double lane = 0;
};

struct Aim {
  Vec2 point;
  double speed = 0;
  double passing_side = 1;  // of what is dead ahead; 1 is left and -1 is right
  double bend = 0;          // curvature to add to that of the arc to the point
  double tolerance = 1;     // m by which it may miss the point
  double daring = 0.7;      // the share of the grip that it may use
  double most_throttle = 1;
  Trail trail;                       // which it keeps to past the point, if it is on one
  double clear_for = kMaxLevelSize;  // m ahead of the nose, past which nothing is in its way
};

// What a `CustomOrder` decides in one tick.
struct Maneuver {
  Aim aim;
  std::optional<Input> controls;  // used as they are, in place of driving toward the aim
  bool avoids_obstacles =
      false;  // swerves around walls and stopped vehicles, and backs out of them
};

// Positive to the left.
inline double curvature_for(const Situation& now, const Aim& aim) {
  return curvature_toward(now.course, aim.point - now.at) + aim.bend;
}

}  // namespace switchback
