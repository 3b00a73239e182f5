// A road that is built as a solid strip, as evenly spaced cross sections. Lengths are in meters.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <algorithm>
#include "common/content/level/level_file.h"
#include "common/content/road/center_line.h"
#include "common/core/scalar.h"

namespace switchback {

// Above a section's height, so that nothing flickers through a plane.
inline constexpr double kPavedLift = 0.02;
inline constexpr double kVergeLift = 0.004;

// The index of a section's side. The left comes first.
inline constexpr std::array<std::size_t, 2> kRoadSides{0, 1};
constexpr double sign_of_side(std::size_t side) { return side == 0 ? 1 : -1; }

// Each distance is from the pavement's edge.
struct RoadSide {
  double room = kMaxLevelSize;  // to halfway to another stretch of road
  double verge_end = 0;
  double gravel_end = 0;
  double end = 0;  // of the level ground, with its barrier
  bool has_curb = false;
  bool has_barrier = false;
};

struct RoadSection {
  Station station;  // in the middle of the pavement
  Vec2 on_route;
  double height = 0;
  double cross_slope = 0;   // the rise toward the left
  double sloped_reach = 0;  // to each side of the middle, beyond which it is level
  double grade = 0;         // the rise ahead
  double curvature = 0;     // positive turns left
  double speed = 0;         // of a racing car, in m/s
  bool is_bridge = false;
  std::array<RoadSide, 2> sides;

  double height_at(double to_left) const {
    return height + cross_slope * clamp_abs(to_left, sloped_reach);
  }
  Vec3 point(std::size_t side, double past_edge, double lift = kVergeLift) const {
    const double to_left = sign_of_side(side) * (station.width / 2 + past_edge);
    const Vec2 at = station.to_left(to_left);
    return {at.x, at.y, height_at(to_left) + lift};
  }
};

// Indices among the level's. Those from `concrete` on are only for bridges and dressing.
struct RoadSurfaces {
  std::uint8_t paved = 0;
  std::uint8_t verge = 0;
  std::uint8_t line = 0;
  std::uint8_t concrete = 0;
  std::uint8_t barrier = 0;
  std::uint8_t runoff = 0;
  std::uint8_t gravel = 0;
  std::uint8_t red = 0;
  std::uint8_t white = 0;
  std::uint8_t steel = 0;
  std::uint8_t seats = 0;
};

struct RoadLayout {
  const RoadParams* params = nullptr;
  RoadSurfaces surfaces;
  std::vector<RoadSection> sections;
  double spacing = 0;
  bool lies_on_plane = false;  // and so needs no bank under it

  bool closed() const { return params->route.closed; }
  std::size_t legs() const { return sections.size() - (closed() ? 0 : 1); }
  // The sections in a length of road, and at least one.
  std::ptrdiff_t count_in(double meters) const {
    return std::max<std::ptrdiff_t>(1, static_cast<std::ptrdiff_t>(meters / spacing));
  }
  // Of the section that many ahead. A closed road goes round again, and an open one stops at its
  // ends.
  std::size_t ahead_of(std::size_t section, std::ptrdiff_t steps) const {
    const std::ptrdiff_t count = std::ssize(sections);
    const std::ptrdiff_t number = static_cast<std::ptrdiff_t>(section) + steps;
    return static_cast<std::size_t>(closed() ? (number % count + count) % count
                                             : std::clamp<std::ptrdiff_t>(number, 0, count - 1));
  }
};

}  // namespace switchback
