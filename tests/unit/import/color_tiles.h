// Map tiles whose colors are heights, by the formulas that their makers publish.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "tests/unit/import/import_fixture.h"

namespace switchback::importer {

using ColorAt = std::function<int(int row, int column)>;  // 65,536 R + 256 G + B
using HeightAt = std::function<double(int row, int column)>;

inline constexpr int kTileSide = 64;

inline int terrarium_color(double meters) {
  return static_cast<int>(std::lround((meters + 32768) * 256));
}

inline int terrain_rgb_color(double meters) {
  return static_cast<int>(std::lround((meters + 10000) * 10));
}

inline double tile_height(int row, int column) {
  return 250 + 30 * std::sin(row / 11.0) + 20 * std::cos(column / 7.0);
}

// To Terrain-RGB's 0.1 m, along the edges, where no ground is leveled for a start.
inline void expect_tile_heights(const Level& level, const HeightAt& height_at) {
  for (int i = 0; i < kTileSide; ++i) {
    ASSERT_NEAR(probe(level, i, 0), height_at(i, 0), 0.1);
    ASSERT_NEAR(probe(level, 0, i), height_at(0, i), 0.1);
  }
}

}  // namespace switchback::importer
