// A camera that flies by the driving keys, for a spectator or a player with no seat.
#pragma once

#include "client/desktop/camera/camera_collision.h"
#include "client/desktop/camera/chase_camera.h"
#include "common/vehicle/input.h"

namespace switchback::desktop {

class FreeCamera {
 public:
  static constexpr double kSpeed = 35;  // m/s, along each axis

  // It takes over from another view, with no jump.
  explicit FreeCamera(const View& from);

  // Throttle, strafe and rise move it and steering turns it.
  View fly(const Input& input, const CameraCollision& collision, double elapsed);
  // In radians, to the right and up.
  void turn(Vec2 by);

 private:
  View view_;
  Vec3 velocity_;
  double heading_;
  double pitch_;
};

// From behind and above a barrel, which is given in the world, and along it. It never rolls.
View gunner_view(const Pose& barrel, double barrel_length, const FloorHeight& floor);

}  // namespace switchback::desktop
