// Rotations and poses: quaternions to store, frames of three axes to compute with.
#pragma once

#include <array>

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

// A unit quaternion.
struct Quat {
  double w = 1;
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Quat&) const = default;
  void serialize(auto& ar) {
    constexpr Rule kUnit = within(1.001);
    ar(field("w", w, kUnit), field("x", x, kUnit), field("y", y, kUnit), field("z", z, kUnit));
  }
};

// `b` first, then `a`.
constexpr Quat operator*(const Quat& a, const Quat& b) {
  return {
      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}
constexpr Quat inverse(const Quat& q) { return {q.w, -q.x, -q.y, -q.z}; }
constexpr Vec3 rotate(const Quat& q, const Vec3& v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = cross(axis, v) * 2;
  return v + twice * q.w + cross(axis, twice);
}

// The identity when `q` has no length.
Quat normalized(const Quat& q);
// A rotation vector is the axis times the angle in radians.
Quat from_rotation_vector(const Vec3& rotation);
// The short way around.
Vec3 to_rotation_vector(const Quat& q);
// Yaw about z, after pitch about y (positive is nose down), after roll about x. Radians.
Quat from_roll_pitch_yaw(double roll, double pitch, double yaw);
double angle_between(const Quat& a, const Quat& b);
Quat slerp(const Quat& from, const Quat& to, double share);
// Of the nose: counterclockwise from +x, in (-pi, pi].
double heading(const Quat& q);

// The axes of a rotated body, in its parent's coordinates.
struct Basis {
  Vec3 forward = kForward;
  Vec3 left = kLeft;
  Vec3 up = kUp;

  constexpr Vec3 to_world(const Vec3& v) const { return forward * v.x + left * v.y + up * v.z; }
  constexpr Vec3 to_local(const Vec3& v) const {
    return {dot(forward, v), dot(left, v), dot(up, v)};
  }
};

constexpr Basis basis_of(const Quat& q) {
  const double xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
  const double xy = 2 * q.x * q.y, xz = 2 * q.x * q.z, yz = 2 * q.y * q.z;
  const double wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;
  return {{1 - yy - zz, xy + wz, xz - wy},
          {xy - wz, 1 - xx - zz, yz + wx},
          {xz + wy, yz - wx, 1 - xx - yy}};
}

// A basis at a place.
struct Frame {
  Vec3 origin;
  Basis axes;

  constexpr Vec3 to_world(const Vec3& point) const { return origin + axes.to_world(point); }
  constexpr Vec3 to_local(const Vec3& point) const { return axes.to_local(point - origin); }
  // Another frame, as this one sees it.
  constexpr Frame place_of(const Frame& other) const {
    const auto& [forward, left, up] = other.axes;
    return {to_local(other.origin),
            {axes.to_local(forward), axes.to_local(left), axes.to_local(up)}};
  }
};

struct Pose {
  Vec3 position;
  Quat orientation;

  constexpr Frame frame() const { return {position, basis_of(orientation)}; }
  bool operator==(const Pose&) const = default;
  void serialize(auto& ar) {
    ar(field("position_m", position, within(1e5)), field("orientation", orientation));
  }
};

// In single precision, to store or to draw.
using FloatVec3 = std::array<float, 3>;
using FloatQuat = std::array<float, 4>;

constexpr Vec3 widen(const FloatVec3& v) { return {v[0], v[1], v[2]}; }
inline Quat widen(const FloatQuat& q) { return normalized(Quat{q[0], q[1], q[2], q[3]}); }
constexpr FloatVec3 narrow(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
constexpr FloatQuat narrow(const Quat& q) {
  return {static_cast<float>(q.w), static_cast<float>(q.x), static_cast<float>(q.y),
          static_cast<float>(q.z)};
}

}  // namespace switchback
