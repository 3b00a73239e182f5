// Small levels that each put one thing in a vehicle's way.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "common/core/scalar.h"
#include "common/level/level.h"
#include "tests/support/rig/scenes.h"

namespace switchback {

// 200 m across, of asphalt, with a sample each meter.
inline Level field_level(const std::function<double(Vec2)>& height = {}) {
  Level level = cell_level(201, 1);
  HeightGrid& grid = level.terrain;
  for (int row = 0; height && row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      grid.heights[grid.index(column, row)] =
          static_cast<float>(height(grid.vertex(column, row).xy()));
    }
  }
  return level;
}

// A wall along x = 0 from edge to edge, with a gap at y = 0 and another at y = 60.
inline Level walled_level(double near_gap, double far_gap) {
  Level level = field_level();
  add_box(level.scenery, {{-0.5, -100, 0}, {0.5, -near_gap / 2, 3}});
  add_box(level.scenery, {{-0.5, near_gap / 2, 0}, {0.5, 60 - far_gap / 2, 3}});
  add_box(level.scenery, {{-0.5, 60 + far_gap / 2, 0}, {0.5, 100, 3}});
  return level;
}

// Water 3 m deep from x = -20 to 20, with gentle banks, and a spit of land across most of it.
inline Level river_level() {
  Level level = field_level([](Vec2 at) {
    const double spit = at.x < 0 ? 1 - 0.5 * std::abs(at.y) : -3;
    return std::clamp(std::max(0.2 * (std::abs(at.x) - 30), spit), -3.0, 1.0);
  });
  level.waters.push_back({.size = {200, 200}});
  return level;
}

}  // namespace switchback
