// Four vectors at once, with the arithmetic of vec.h.
#pragma once

#include "common/core/box.h"
#include "common/core/quad.h"
#include "common/core/rotation.h"

namespace switchback {

struct Quad2 {
  Quad x;
  Quad y;

  Vec2 operator[](std::size_t lane) const { return {x[lane], y[lane]}; }
};

inline Quad2 operator+(const Quad2& a, const Quad2& b) { return {a.x + b.x, a.y + b.y}; }
inline Quad2 operator-(const Quad2& a, const Quad2& b) { return {a.x - b.x, a.y - b.y}; }
inline Quad2 operator*(const Quad2& a, const Quad& s) { return {a.x * s, a.y * s}; }
inline Quad2 component_product(const Quad2& a, const Quad2& b) { return {a.x * b.x, a.y * b.y}; }
inline Quad dot(const Quad2& a, const Quad2& b) { return a.x * b.x + a.y * b.y; }
inline Quad cross(const Quad2& a, const Quad2& b) { return a.x * b.y - a.y * b.x; }
inline Quad length(const Quad2& a) { return sqrt(dot(a, a)); }
inline Quad2 choose(const QuadMask& mask, const Quad2& yes, const Quad2& no) {
  return {choose(mask, yes.x, no.x), choose(mask, yes.y, no.y)};
}

struct Quad3 {
  Quad x;
  Quad y;
  Quad z;

  Quad2 xy() const { return {x, y}; }
  Vec3 operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
};

inline Quad3 broadcast(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Quad3 operator+(const Quad3& a, const Quad3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Quad3 operator-(const Quad3& a, const Quad3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Quad3 operator*(const Quad3& a, const Quad& s) { return {a.x * s, a.y * s, a.z * s}; }
inline Quad dot(const Quad3& a, const Quad3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Quad3 cross(const Quad3& a, const Quad3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Quad3 absolute(const Quad3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
inline Quad3 choose(const QuadMask& mask, const Quad3& yes, const Quad3& no) {
  return {choose(mask, yes.x, no.x), choose(mask, yes.y, no.y), choose(mask, yes.z, no.z)};
}
inline Quad3 min(const Quad3& a, const Quad3& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
inline Quad3 max(const Quad3& a, const Quad3& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
inline Quad3 normalized(const Quad3& a, const Vec3& fallback) {
  const Quad size = sqrt(dot(a, a));
  return choose(size > 1e-12, a * (1 / size), broadcast(fallback));
}

// Three axes in each lane, as a `Basis`.
struct QuadBasis {
  Quad3 forward;
  Quad3 left;
  Quad3 up;

  Quad3 to_world(const Quad3& v) const { return forward * v.x + left * v.y + up * v.z; }
  Quad3 to_local(const Quad3& v) const { return {dot(forward, v), dot(left, v), dot(up, v)}; }
};

inline QuadBasis broadcast(const Basis& axes) {
  return {broadcast(axes.forward), broadcast(axes.left), broadcast(axes.up)};
}
inline QuadBasis absolute(const QuadBasis& axes) {
  return {absolute(axes.forward), absolute(axes.left), absolute(axes.up)};
}

struct QuadFrame {
  Quad3 origin;
  QuadBasis axes;

  Quad3 to_world(const Quad3& point) const { return origin + axes.to_world(point); }
  Quad3 to_local(const Quad3& point) const { return axes.to_local(point - origin); }
  QuadFrame place_of(const QuadFrame& other) const {
    const auto& [forward, left, up] = other.axes;
    return {to_local(other.origin),
            {axes.to_local(forward), axes.to_local(left), axes.to_local(up)}};
  }
};

inline QuadFrame broadcast(const Frame& frame) {
  return {broadcast(frame.origin), broadcast(frame.axes)};
}

struct QuadBox {
  Quad3 min;
  Quad3 max;

  Box operator[](std::size_t lane) const { return {min[lane], max[lane]}; }
  Box around_all() const {
    return {-Vec3{largest_lane(-min.x), largest_lane(-min.y), largest_lane(-min.z)},
            {largest_lane(max.x), largest_lane(max.y), largest_lane(max.z)}};
  }
  QuadMask overlaps(const Box& box) const {
    return (min.x <= box.max.x) & (max.x >= box.min.x) & (min.y <= box.max.y) &
           (max.y >= box.min.y) & (min.z <= box.max.z) & (max.z >= box.min.z);
  }
};

inline Quad3 gather(const LaneItems<Vec3>& items) {
  return {gather(items, &Vec3::x), gather(items, &Vec3::y), gather(items, &Vec3::z)};
}
template <class T>
Quad2 gather(const LaneItems<T>& items, Vec2 T::* member) {
  return {gather(items, [&](const T& item) { return (item.*member).x; }),
          gather(items, [&](const T& item) { return (item.*member).y; })};
}
template <class T>
Quad3 gather(const LaneItems<T>& items, Vec3 T::* member) {
  return {gather(items, [&](const T& item) { return (item.*member).x; }),
          gather(items, [&](const T& item) { return (item.*member).y; }),
          gather(items, [&](const T& item) { return (item.*member).z; })};
}

}  // namespace switchback
