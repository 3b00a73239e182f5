// A camera that follows a vehicle from behind and stays out of the ground.
#pragma once

#include <functional>

#include "client/desktop/scene/view.h"
#include "common/vehicle/body_state.h"
#include "common/vehicle/outline.h"

namespace switchback::desktop {

// The height that a camera must stay above at a point.
using Floor = std::function<double(Vec2)>;

class ChaseCamera {
 public:
  static constexpr double kClearance = 0.7;  // m above the floor

  // `elapsed` is the seconds since the last call. After a jump, such as a respawn, the camera cuts.
  View follow(const BodyState& body, const Outline& outline, const Floor& floor, double elapsed);

 private:
  bool placed_ = false;
  Vec3 last_position_;
  // Each of these trails the vehicle's own.
  double heading_ = 0;
  double climb_ = 0;  // the sine of the slope ahead
  double speed_ = 0;
  double lift_ = 0;  // m that the floor has pushed the camera up
};

}  // namespace switchback::desktop
