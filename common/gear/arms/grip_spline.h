// A grip point or a grip spline, ready for the step. Places are in the body's frame.
#pragma once

#include <vector>

#include "common/vehicle/vehicle_params.h"

namespace switchback {

class GripSpline {
 public:
  struct Sample {
    Vec3 point;
    Vec3 tangent;  // zero on a grip point
    double along = 0;
  };

  GripSpline(const BodyParams& body, const GripParams& grip);

  double length() const { return stations_.back(); }
  double play() const { return play_; }
  double angular_play() const { return angular_play_; }  // radians
  // Of the part from `from` to `to` meters along it.
  Sample nearest(const Vec3& point, double from, double to) const;

 private:
  std::vector<Vec3> points_;
  std::vector<double> stations_{0};
  double play_;
  double angular_play_;
};

}  // namespace switchback
