// Grades a terrain, by cut and fill, to carry a road.
#pragma once

#include <cstdint>
#include <span>

#include <algorithm>
#include <cmath>
#include "common/core/vec.h"
#include "common/level/height_grid.h"

namespace switchback {

// Widths are from the center line, in meters.
struct RoadCrossSection {
  double paved = 0;
  double level = 0;  // the ground has the road's height out to here
  double reach = 0;  // and its own from here on
  std::uint8_t surface = 0;
  double verge = 0;  // painted out to here
  std::uint8_t verge_surface = 0;
};

// Along one axis of a grid that has `count` samples there.
inline int sample_near(double coordinate, double cell, int count) {
  return std::clamp(static_cast<int>(std::lround(coordinate / cell + 0.5 * (count - 1))), 0,
                    count - 1);
}

// Grades a road along a center line, level from side to side. A closed road repeats its first
// point. `extra_widths`, if any, widen the whole section at each point.
void grade_road(std::span<const Vec3> center_line, const RoadCrossSection& section,
                HeightGrid& grid, std::span<const double> extra_widths = {});

}  // namespace switchback
