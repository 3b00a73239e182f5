// A route made ready to drive along: a smoothing spline that bends as little as the road's width
// allows. It suits any vehicle, so drivers share it.
#pragma once

#include <optional>
#include <vector>

#include "common/core/position.h"
#include "common/level/level.h"

namespace switchback {

struct LinePoint {
  Vec2 at;
  Vec2 direction;
  double curvature = 0;          // 1/m; positive turns left
  double offset = 0;             // m left of the road's middle
  double width = 0;              // of the road
  std::optional<double> height;  // of the road's middle, if the route has heights
};

class DrivingLine {
 public:
  // It strays from the route by at most `leeway`, or by default as far as leaves a car on the road.
  explicit DrivingLine(const Route& route, std::optional<double> leeway = {});

  bool closed() const { return closed_; }
  double length() const { return spacing_ * static_cast<double>(points_.size() - 1); }
  double spacing() const { return spacing_; }  // of the points that it is stored as

  // `along` is in meters from the start. It wraps on a closed line, and stops at the ends of an
  // open one.
  LinePoint at(double along) const;
  // How far along it passes nearest to a place, in all or between two bounds. Of parts that are
  // about as near, it takes one that runs the way of `heading`, on the place's floor.
  double nearest(const Position& place, Vec2 heading) const {
    return nearest(place, heading, 0, length());
  }
  double nearest(const Position& place, Vec2 heading, double from, double to) const;

 private:
  std::vector<LinePoint> points_;  // on a closed line, the last repeats the first
  double spacing_ = 0;
  bool closed_;
};

}  // namespace switchback
