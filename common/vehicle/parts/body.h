// The rigid body, and what acts on it whatever it stands on: gravity, its own spin and the air.
#pragma once

#include "common/core/box.h"
#include "common/core/scalar.h"
#include "common/core/vec.h"
#include "common/vehicle/parts/body_params.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback {

inline constexpr double kAirDensity = 1.225;  // kg/m³

struct Twist {
  Vec3 velocity;
  Vec3 spin;
};

struct Environment {
  double gravity = kGravity;
  Vec3 wind;             // in the body's frame
  double air_share = 1;  // of drag and downforce, which is less in another's slipstream
};

struct BodyModel {
  double mass = 0;
  double inverse_mass = 0;
  Vec3 inertia;  // about the body's own axes
  Vec3 inverse_inertia;
  double drag = 0;       // N per (m/s)²
  double downforce = 0;  // N per (m/s)² of forward speed
  double max_speed = 0;
  double max_spin = kMaxSpin;
  double friction = 0;
  double restitution = 0;

  // The speed that a unit impulse along `direction` at `point` gives that point.
  double inverse_mass_at(const Vec3& point, const Vec3& direction) const {
    const Vec3 lever = cross(point, direction);
    return inverse_mass + dot(lever, component_product(lever, inverse_inertia));
  }
};

inline void limit_speeds(const BodyModel& body, BodyState& motion) {
  motion.velocity = clamp_length(motion.velocity, body.max_speed);
  motion.angular_velocity = clamp_length(motion.angular_velocity, body.max_spin);
}

BodyModel build_body(const BodyParams& params, BodyShape shape = BodyShape::kBox);

// A point given relative to the ground under the file's center of mass, in the body's frame.
Vec3 to_body_frame(const BodyParams& params, const Vec3& point);

// The box of `size_m`, centered on `middle_x`, with its floor `clearance` above the ground unless
// the file says otherwise.
Box chassis_box(const BodyParams& params, double middle_x, double clearance);

// Of a body that lies on its own floor, with no wheels.
VehicleSpec bare_body_spec(const BodyParams& params);

// The body's motion after `dt` of free flight, in its own frame.
Twist integrate_free_flight(const BodyModel& body, const Twist& start, const Vec3& world_up,
                            const Environment& environment, double dt);

}  // namespace switchback
