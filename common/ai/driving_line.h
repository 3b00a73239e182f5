// A route made ready to drive along.
#pragma once

#include "common/level/level.h"

namespace switchback {

class DrivingLine {
 public:
  explicit DrivingLine(const Route& route) : route_(route) {}
  const Route& route() const { return route_; }

 private:
  Route route_;
};

}  // namespace switchback
