// What a driver knows in one tick, seen from above, and what it decides.
#pragma once

#include <span>

#include "common/ai/atlas.h"
#include "common/ai/driver.h"
#include "common/ai/driving/handling_estimate.h"
#include "common/ai/planar_geometry.h"

namespace switchback {

// Far vehicles are shown in the past, so this brings one to the present.
inline Vec2 position_of(const ObservedVehicle& other) {
  return other.state->body.position.xy() + other.state->body.velocity.xy() * other.lag;
}

struct Situation {
  Situation(const World& its_world, const Atlas& its_atlas, const HandlingEstimate& its_handling,
            const VehicleState& vehicle, std::span<const ObservedVehicle> seen);

  // Whether another vehicle is in flight, too high to be in the way.
  bool is_overhead(const VehicleState& other) const;
  // Whether a vehicle is neither its own, nor towed or held by it, nor on another level.
  bool can_collide_with(const VehicleState& other) const;
  // The ground at a place, for one who comes to it from ground at about this height.
  GroundInfo ground_at(Vec2 place, double height) const {
    return atlas.ground_under(world.level(), {place.x, place.y, height + 2});
  }

  // How far ahead to steer for: far enough to be stable, near enough not to cut corners.
  double look_ahead() const { return 4 + spec.wheelbase + 0.7 * std::abs(speed); }
  double time() const { return static_cast<double>(world.tick()) * dt; }
  // The sideways acceleration of its present turn.
  double lateral_acceleration() const { return speed * own.body.angular_velocity.z; }

  const World& world;
  const Atlas& atlas;
  const HandlingEstimate& handling;
  const VehicleState& own;
  const VehicleSpec& spec;
  std::span<const ObservedVehicle> vehicles;  // with its own
  double dt;                                  // s
  Vec2 at;
  Vec2 velocity;
  Vec2 forward;
  double speed;  // along the nose
  // The way that it is going, which a sliding car's nose does not show.
  Vec2 course;
  GroundInfo ground;
  double cornering;  // the most sideways acceleration on this ground
  bool towing = false;
};

// A place on a line, and a lane beside it.
struct LinePosition {
  const DrivingLine* line = nullptr;
  double along = 0;
  double lane = 0;
};

// Where a driver steers in this tick, and how fast.
struct SteeringTarget {
  Vec2 point;
  double speed = 0;
  double passing_side = 1;     // of what is dead ahead; 1 is left and -1 is right
  double extra_curvature = 0;  // curvature to add to that of the arc to the point
  double tolerance = 1;        // m by which it may miss the point
  double grip_share = 0.7;     // the share of the grip that it may use
  double max_throttle = 1;
  LinePosition line_position;          // which it keeps to past the point, if it is on one
  double probe_limit = kMaxLevelSize;  // m ahead of the nose, past which nothing is in its way
};

// A figure as a control of an `Input`: from -1 to 1, and from 0 to 1.
inline float to_axis(double value) { return static_cast<float>(clamp_abs(value, 1)); }
inline float to_pedal(double value) { return static_cast<float>(saturate(value)); }

// Positive to the left.
inline double curvature_for(const Situation& now, const SteeringTarget& aim) {
  return curvature_toward(now.course, aim.point - now.at) + aim.extra_curvature;
}

}  // namespace switchback
