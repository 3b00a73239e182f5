#include "common/core/rotation.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {

Quat normalized(const Quat& q) {
  const double size = std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
  if (size < 1e-12) return {};
  const double scale = 1 / size;
  return {q.w * scale, q.x * scale, q.y * scale, q.z * scale};
}

Quat from_rotation_vector(const Vec3& rotation) {
  const double angle = length(rotation);
  if (angle < 1e-150) return {};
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
