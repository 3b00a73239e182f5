// A point on the map, with a height to tell apart the floors there, such as a bridge and its road.
#pragma once

#include <optional>

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

// A file writes it as [x, y] or [x, y, z].
struct Position : Vec2 {
  std::optional<double> z;  // the floor is the nearest at or below it

  Position() = default;
  Position(Vec2 at, std::optional<double> height = {})
      : Vec2(at), z(height) {}  // NOLINT(*-explicit-*)
  Position(double east, double north) : Vec2{east, north} {}

  Vec2 xy() const { return {x, y}; }
  // On the same floor.
  Position moved_to(Vec2 at) const { return {at, z}; }

  bool operator==(const Position&) const = default;
  bool operator==(const Vec2& other) const { return xy() == other; }
  void serialize(auto& ar) {
    constexpr Rule kAnywhere = within(1e5);
    ar(field("x", x, kAnywhere), field("y", y, kAnywhere), field("z", z, kAnywhere));
  }
};

inline Position under(const Vec3& point) { return {point.xy(), point.z}; }

}  // namespace switchback
