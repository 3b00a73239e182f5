// A camera that follows a vehicle from behind and stays out of the ground.
#pragma once

#include <functional>
#include <optional>

#include "client/desktop/scene/view.h"
#include "common/vehicle/body_state.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback::desktop {

// The height that a camera must stay above at a point.
using FloorHeight = std::function<double(Vec2)>;

// From the bottom of the chase camera's picture to its top, at rest.
inline constexpr double kDefaultFieldOfViewDeg = 54;

struct CameraSettings {
  double field_of_view = radians(kDefaultFieldOfViewDeg);
  double distance = 1;  // multiplies the chase camera's

  // What this adds to each camera's own field of view.
  double widening() const { return field_of_view - radians(kDefaultFieldOfViewDeg); }
};

// What the user, or a turret, has done to a camera that follows.
struct CameraOffset {
  double swing = 0;  // radians around the vehicle, so that the view turns to the right
  double zoom = 1;   // multiplies the distance
  double tilt = 0;   // radians by which it looks up
};

// The point over a vehicle that cameras look at, and how far back they stand from it.
Vec3 look_target(const BodyState& body, const VehicleSpec& spec);
double follow_distance(const VehicleSpec& spec);
// Turned up by that many radians.
Frame tilted(const Frame& eye, double up);
// How far the eye must rise to clear the floor, and to see the target over it.
double lift_needed(const Vec3& eye, const Vec3& target, const FloorHeight& floor);

class ChaseCamera {
 public:
  static constexpr double kClearance = 0.7;  // m above the floor

  // `elapsed` is the seconds since the last call. After a jump, such as a respawn, the camera cuts.
  View follow(const BodyState& body, const VehicleSpec& spec, const FloorHeight& floor,
              double elapsed, CameraOffset offset = {}, const CameraSettings& settings = {});

 private:
  std::optional<Vec3> last_position_;
  // Each of these trails the vehicle's own.
  double heading_ = 0;
  double climb_ = 0;  // the sine of the slope ahead
  double speed_ = 0;
  double lift_ = 0;  // m that the floor has pushed the camera up
};

}  // namespace switchback::desktop
