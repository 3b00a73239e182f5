// The few facts about a vehicle that code outside its kind needs: to draw it, place it, steer it
// and keep clear of it.
#pragma once

#include "common/core/box.h"

namespace switchback {

struct Outline {
  Box chassis;             // the collision shape, in the body's frame
  double radius = 0;       // around the center of mass, with the wheels
  double rest_height = 0;  // of the center of mass above the ground
  double wheelbase = 0;    // from the front axle to the axis that the vehicle turns about
  double max_steer = 0;    // radians, at the middle of the front axle
  double top_speed = 0;    // as gearing or a cap allows
  double grip = 0;         // sideways, on a surface of friction 1
  double max_engine_rpm = 0;
};

}  // namespace switchback
