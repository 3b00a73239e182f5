// A camera that flies by the driving keys, for a player with no seat.
#pragma once

#include "client/desktop/scene/chase_camera.h"
#include "common/vehicle/input.h"

namespace switchback::desktop {

class FreeCamera {
 public:
  static constexpr double kSpeed = 35;  // m/s, along each axis

  // It takes over from another view, with no jump.
  explicit FreeCamera(const View& from);

  // Throttle, strafe and rise move it and steering turns it. The aim is added to where it looks.
  View fly(const Input& input, const Floor& floor, double elapsed);

 private:
  View view_;
  Vec3 velocity_;
  double heading_;
  double pitch_;
};

// From behind and above a barrel, which is given in the world, and along it. It never rolls.
View gunner_view(const Pose& barrel, double barrel_length, const Floor& floor);

}  // namespace switchback::desktop
