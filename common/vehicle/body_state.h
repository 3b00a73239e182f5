// The motion of one rigid body.
#pragma once

#include "common/core/field.h"
#include "common/core/rotation.h"
#include "common/core/vec.h"

namespace switchback {

inline constexpr double kMaxSpeed = 500;  // m/s
inline constexpr double kMaxSpin = 50;    // rad/s
// A ball rolls at its speed over its radius, so a small one needs far more.
inline constexpr double kMaxSphereSpin = 4000;

// In world coordinates, at the center of mass.
struct BodyState {
  Vec3 position;
  Quat orientation;
  Vec3 velocity;
  Vec3 angular_velocity;

  constexpr Frame frame() const { return {position, basis_of(orientation)}; }
  constexpr Vec3 velocity_at(const Vec3& point) const {
    return velocity + cross(angular_velocity, point - position);
  }
  // Signed, along the nose.
  constexpr double forward_speed() const { return dot(velocity, rotate(orientation, kForward)); }

  bool operator==(const BodyState&) const = default;
  void serialize(auto& ar) {
    // Rounding to these steps errs by less than the band in which a client ignores an error. The
    // orientation's step is of a quaternion's component, which is half the angle.
    ar(field("position_m", position, within(1e5).in_steps(1.0 / 256)),
       field("orientation", orientation, within(1.001).in_steps(1.0 / 1024)),
       field("velocity_mps", velocity, within(kMaxSpeed + 1).in_steps(1.0 / 64)),
       field("angular_velocity_radps", angular_velocity,
             within(kMaxSphereSpin + 1).in_steps(1.0 / 64)));
  }
};

}  // namespace switchback
