// Tells apart the floors of a bridge by a route's height, which is nothing on a route that has no
// heights.
#pragma once

#include <cmath>
#include <optional>

#include "common/core/position.h"
#include "common/core/scalar.h"

namespace switchback {

inline std::optional<double> height_between(std::optional<double> from, std::optional<double> to,
                                            double share) {
  return from && to ? std::optional(mix(*from, *to, share)) : std::nullopt;
}

// A place on the route's own floor, even on the high side of a banked road.
inline Position on_floor(Vec2 at, std::optional<double> route_height) {
  constexpr double kHeadroom = 3;  // m
  return {at, route_height ? std::optional(*route_height + kHeadroom) : std::nullopt};
}

// For a vehicle whose center of mass is at `z`.
inline bool is_on_other_floor(std::optional<double> z, std::optional<double> route_height) {
  constexpr double kReach = 4.5;  // m
  return z && route_height && std::abs(*z - *route_height) > kReach;
}

}  // namespace switchback
