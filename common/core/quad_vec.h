// Four vectors at once, with the arithmetic of vec.h.
#pragma once

#include "common/core/quad.h"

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
inline Quad3 normalized(const Quad3& a, const Vec3& fallback) {
  const Quad size = sqrt(dot(a, a));
  return choose(size > 1e-12, a * (1 / size), broadcast(fallback));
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
