// A track that crosses itself at right angles, at the origin.
#pragma once

#include <cmath>

#include "common/core/scalar.h"
#include "common/level/level.h"

namespace switchback {

// Gerono's lemniscate. A lap is a phase from 0 to 1: it starts at the east end, heading south, and
// meets the crossing at 1/4 and 3/4.
struct FigureEight {
  static constexpr double kSize = 80;
  static constexpr double kLength = 6.09722 * kSize;

  static double heading(double phase) {
    return std::atan2(-std::cos(4 * kPi * phase), -std::sin(2 * kPi * phase));
  }
  static Vec2 at(double phase, double to_left = 0) {
    const Vec2 left{-std::sin(heading(phase)), std::cos(heading(phase))};
    return Vec2{std::cos(2 * kPi * phase), -std::sin(4 * kPi * phase) / 2} * kSize + left * to_left;
  }
  static Route route() {
    Route road{.name = "eight", .closed = true, .width = 14};
    for (int i = 0; i < 200; ++i) road.points.push_back(at(i / 200.0));
    return road;
  }
  // Two of its eight checkpoints are on the crossing. The grid is three abreast.
  static Course course() {
    Course race{.route = "eight"};
    for (int i = 0; i < 8; ++i) {
      race.checkpoints.push_back({at(i / 8.0), degrees(heading(i / 8.0)), 24});
    }
    for (const double lane : {5, 0, -5}) race.grid.push_back({at(-0.02, lane), -83});
    return race;
  }
};

}  // namespace switchback
