#include "common/core/rotation.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {

Quat normalized(const Quat& q) {
  const double size2 = (q.w * q.w + q.x * q.x) + (q.y * q.y + q.z * q.z);
  if (size2 < 1e-24) return {};
  // Where only rounding has changed its length, one step of Newton's method is exact.
  const double scale = std::abs(size2 - 1) < 1e-9 ? (3 - size2) / 2 : 1 / std::sqrt(size2);
  return {q.w * scale, q.x * scale, q.y * scale, q.z * scale};
}

Quat from_rotation_vector(const Vec3& rotation) {
  // Under 0.1 rad, as in most ticks, the series of cos x and of sin x / x in x² need no root.
  if (const double x2 = length_squared(rotation) / 4; x2 < 0.0025) {
    const double x4 = x2 * x2;
    const double cosine = (1 - x2 / 2) + x4 * (1.0 / 24 - x2 * (1.0 / 720) + x4 * (1.0 / 40320));
    const double sine =
        (1 - x2 * (1.0 / 6)) + x4 * (1.0 / 120 - x2 * (1.0 / 5040) + x4 * (1.0 / 362880));
    const Vec3 axis = rotation * (sine / 2);
    return {cosine, axis.x, axis.y, axis.z};
  }
  const double angle = length(rotation);
  const trig::SinCos half = trig::sin_cos(angle / 2);
  const Vec3 axis = rotation * (half.sin / angle);
  return {half.cos, axis.x, axis.y, axis.z};
}

Vec3 to_rotation_vector(const Quat& q) {
  const Vec3 axis = Vec3{q.x, q.y, q.z} * sign(q.w);
  const double half_sin = length(axis);
  if (half_sin < 1e-150) return {};
  return axis * (2 * trig::atan2(half_sin, std::abs(q.w)) / half_sin);
}

Quat from_roll_pitch_yaw(double roll, double pitch, double yaw) {
  return from_rotation_vector(kUp * yaw) * from_rotation_vector(kLeft * pitch) *
         from_rotation_vector(kForward * roll);
}

double angle_between(const Quat& a, const Quat& b) {
  return length(to_rotation_vector(b * inverse(a)));
}

Quat slerp(const Quat& from, const Quat& to, double share) {
  return normalized(from_rotation_vector(to_rotation_vector(to * inverse(from)) * share) * from);
}

double heading(const Quat& q) {
  const Vec3 nose = rotate(q, kForward);
  return trig::atan2(nose.y, nose.x);
}

}  // namespace switchback
