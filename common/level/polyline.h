// Straight legs from point to point, measured along their length.
#pragma once

#include <vector>

#include "common/core/vec.h"

namespace switchback {

class Polyline {
 public:
  explicit Polyline(std::vector<Vec2> points);

  double length() const { return stations_.back(); }
  // Past either end, it is that end.
  Vec2 at(double along) const;
  // How far along it comes nearest to a point.
  double project(Vec2 point) const;

 private:
  std::vector<Vec2> points_;
  std::vector<double> stations_;
};

}  // namespace switchback
