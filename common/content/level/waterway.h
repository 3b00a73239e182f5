// The valley's lake, and the river that leaves it, rounds an island and returns over a ford.
#pragma once

#include <vector>

#include "common/core/curve.h"
#include "common/core/vec.h"

namespace switchback {

// Lengths are in meters. Heights are above the calm surface.
class Waterway {
 public:
  // All of the water lies this near to the origin, so inside the road of any valley.
  static constexpr double kRadius = 154;
  static constexpr Vec2 kLake{-48, -32};
  static constexpr Vec2 kFord{95, -95};

  Waterway();

  // The ground, with the bed and the banks cut out of it.
  double carved(Vec2 at, double ground) const;

 private:
  double lake_height(Vec2 at) const;
  double river_height(Vec2 at) const;

  std::vector<Vec2> river_;  // its center line
  // Heights by the distance inland from the waterline.
  Curve beach_{{-30, -3}, {-12, -2.1}, {-4, -0.4}, {0, 0}, {12, 0.9}, {45, 9}, {75, 40}};
  Curve bank_{{-8, -2}, {0, 0}, {5, 0.8}, {40, 9}, {70, 40}};
  Curve ford_{{-3, -0.22}, {0, 0}, {6, 0.5}, {50, 7.5}, {75, 40}};
};

}  // namespace switchback
