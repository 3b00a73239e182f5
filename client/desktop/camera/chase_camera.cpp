#include "client/desktop/camera/chase_camera.h"

namespace switchback::desktop {
namespace {

// Time constants, in seconds.
constexpr double kTurnLag = 0.22;
constexpr double kClimbLag = 0.5;
constexpr double kSpeedLag = 0.6;
constexpr double kSettleLag = 0.4;
constexpr double kCutDistance = 10;  // m beyond what the vehicle's speed explains
// From farther back and above, to clear the tail and the rotor and to show the ground ahead.
constexpr double kAircraftRange = 1.7;
constexpr double kAircraftClimb = -0.15;

// The share of a gap that closes in `elapsed`, so that the path does not depend on the frame rate.
double smoothing_factor(double elapsed, double lag) { return 1 - std::exp(-elapsed / lag); }

}  // namespace

Vec3 look_target(const BodyState& body, const VehicleSpec& spec) {
  return body.position + kUp * (spec.chassis.max.z + 0.15 * spec.radius + 0.2);
}

double follow_distance(const VehicleSpec& spec) {
  return (2.6 + 1.9 * spec.radius) * (spec.domain == MovementDomain::kAir ? kAircraftRange : 1);
}

double lift_needed(const Vec3& eye, const Vec3& target, const FloorHeight& floor) {
  double lift = 0;
  for (const double share : {0.5, 0.625, 0.75, 0.875, 1.0}) {
    const Vec3 point = mix(target, eye, share);
    lift = std::max(lift, (floor(point.xy()) - point.z) / share + ChaseCamera::kClearance);
  }
  return lift;
}

View ChaseCamera::follow(const BodyState& body, const VehicleSpec& spec, const FloorHeight& floor,
                         double elapsed, CameraOffset offset) {
  const double speed = length(body.velocity);
  const bool cut =
      !last_position_ || distance(body.position, *last_position_) > kCutDistance + speed * elapsed;
  const auto share = [&](double lag) { return cut ? 1 : smoothing_factor(elapsed, lag); };
  last_position_ = body.position;

  // A nose that points up or down, as in a tumble, says little about the heading.
  const Vec3 nose = rotate(body.orientation, kForward);
  const double trust = cut ? 1 : dot(nose.xy(), nose.xy());
  heading_ += wrap_angle(heading(body.orientation) - heading_) * share(kTurnLag) * trust;
  // An aircraft tilts to move, so its nose is no guide to where it climbs.
  const bool flies = spec.domain == MovementDomain::kAir;
  climb_ = mix(climb_, flies ? kAircraftClimb : clamp_abs(nose.z, 0.5), share(kClimbLag));
  speed_ = mix(speed_, speed, share(kSpeedLag));

  const double speed_share = saturate(speed_ / 45);
  const double range = follow_distance(spec) * offset.zoom * (1 + 0.1 * speed_share);
  const double yaw = heading_ - offset.swing;
  const Vec3 ahead{std::cos(yaw), std::sin(yaw), 0.7 * climb_ * std::cos(offset.swing)};
  const Vec3 target = look_target(body, spec);
  const Vec3 eye = target - ahead * range + kUp * (0.15 * range);

  const double needed = lift_needed(eye, target, floor);
  lift_ = std::max(needed, mix(lift_, needed, share(kSettleLag)));
  return {.eye = looking_at(eye + kUp * lift_, target),
          .field_of_view = radians(54 + 10 * speed_share)};
}

}  // namespace switchback::desktop
