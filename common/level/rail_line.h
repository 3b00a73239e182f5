// A route as rail traffic rides it, in one direction: a quadratic spline that follows the route's
// straights and rounds its corners, with the speed that each bend allows.
#pragma once

#include <cstdint>
#include <vector>

#include <optional>
#include "common/core/position.h"
#include "common/core/vec.h"

namespace switchback {

struct Route;

inline constexpr double kRailSideAcceleration = 3;  // m/s², in the middle of a bend
inline constexpr double kRailAcceleration = 2;      // m/s², out of a bend and into one
inline constexpr double kRailBraking = 6;           // m/s², at full brake

struct RailPoint {
  double along = 0;  // measured on the route's own straight segments
  std::uint32_t segment = 0;
  Vec2 at;
  Vec2 tangent;
  double curvature = 0;  // positive turns left
  double stretch = 1;    // meters of spline to one of `along`
  double speed_limit = 0;

  Vec2 to_the_right(double offset) const { return at + Vec2{tangent.y, -tangent.x} * offset; }
  // Meters traveled, at this offset to the right, to one of `along`.
  double stretch_at(double offset) const;
};

class RailLine {
 public:
  RailLine(const Route& route, bool reverse);

  // 0 if all the route's points are in one place, and then it has no points to ask for.
  double length() const { return knots_.back().along; }
  bool closed() const { return closed_; }

  // A closed line wraps around, and an open one stops at its ends.
  RailPoint at(double along) const;
  // Of the route's floor, if it has heights.
  std::optional<double> height_at(const RailPoint& point) const;
  // The first searches only around one segment. The second searches the whole line, and prefers the
  // place's own floor.
  RailPoint nearest(Vec2 place, std::uint32_t segment) const;
  RailPoint nearest(const Position& place) const;

 private:
  struct Knot {
    Vec2 point;
    Vec2 in;  // the directions of the segments that meet here
    Vec2 out;
    double along = 0;
    double cut = 0;  // how far before and after it the rounding reaches
    double speed_limit = 0;
  };

  void round_corners();
  void spread_speed_limits();
  double along_segment(Vec2 place, std::size_t segment) const;

  std::vector<Knot> knots_;                     // a closed line ends with its first again
  std::vector<std::optional<double>> heights_;  // of each knot
  bool closed_;
};

}  // namespace switchback
