// A road's center line: a spline through given points, and stations along it by distance.
#pragma once

#include <cstddef>
#include <vector>

#include "common/core/vec.h"
#include "common/level/level.h"

namespace switchback {

struct Station {
  Vec2 at;
  Vec2 ahead;  // a unit vector
  double width = 0;

  Vec2 to_left(double offset) const { return at + Vec2{-ahead.y, ahead.x} * offset; }
};

class CenterLine {
 public:
  // The route must outlive this.
  explicit CenterLine(const Route& route);

  double length() const { return distances_.back(); }
  // A closed line goes round again, and an open one stops at its ends.
  Station station(double along) const;

 private:
  Station without_direction(double along) const;

  const Route& route_;
  std::vector<double> distances_;  // to each point, and on a closed route back to the first
};

// The distance between a road's points that shows its bends well.
double point_spacing(const Route& route);

// Evenly spaced points on a spline through those of `route`, from its first. There are none if it
// has too few different points: two, or three when closed.
Route splined(const Route& route);
Route splined(const Route& route, double spacing);
// A value for each of the route's points, interpolated to each of the spline's.
std::vector<double> splined_values(Route route, std::vector<double> values, double spacing);

// Three passes of a moving average over `radius` values each way, which is close to a Gaussian of
// that deviation. The ends of an open line stay as they are.
std::vector<double> blurred(std::vector<double> values, std::size_t radius, bool closed);

}  // namespace switchback
