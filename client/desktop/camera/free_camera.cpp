#include "client/desktop/camera/free_camera.h"

namespace switchback::desktop {
namespace {

constexpr double kTurnRate = 1.8;  // rad/s
constexpr double kEasing = 0.35;   // s
constexpr double kMaxPitch = radians(85);

}  // namespace

FreeCamera::FreeCamera(const View& from)
    : view_{.eye = from.eye, .field_of_view = from.field_of_view},
      heading_(std::atan2(from.eye.axes.forward.y, from.eye.axes.forward.x)),
      pitch_(std::asin(clamp_abs(from.eye.axes.forward.z, 1))) {}

View FreeCamera::fly(const Input& input, const CameraCollision& collision, double elapsed) {
  heading_ -= input.steer * kTurnRate * elapsed;
  const Vec3 wanted =
      rotate(from_roll_pitch_yaw(0, 0, heading_), Vec3{input.throttle, -input.strafe, input.rise}) *
      kSpeed;
  velocity_ = mix(wanted, velocity_, std::exp(-elapsed / kEasing));
  const Vec3 eye = collision.slide(view_.eye.origin, velocity_ * elapsed);
  view_.eye = looking_at(eye, eye + rotate(from_roll_pitch_yaw(0, -pitch_, heading_), kForward));
  return view_;
}

void FreeCamera::turn(Vec2 by) {
  heading_ -= by.x;
  pitch_ = clamp_abs(pitch_ + by.y, kMaxPitch);
}

View gunner_view(const Pose& barrel, double barrel_length, const FloorHeight& floor) {
  const Frame sight = looking_at(barrel.position, barrel.frame().to_world(kForward));
  Vec3 eye = sight.to_world(Vec3{-1.3, 0, 0.42} * (1.5 + barrel_length));
  eye.z = std::max(eye.z, floor(eye.xy()) + ChaseCamera::kClearance);
  return {.eye = {eye, sight.axes}, .field_of_view = radians(56)};
}

}  // namespace switchback::desktop
