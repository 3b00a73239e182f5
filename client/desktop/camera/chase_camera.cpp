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
// The eye's height over the target, for each meter behind it. A car's sees the road over the roof.
constexpr double kRise = 0.28;
constexpr double kAircraftRise = 0.15;
constexpr double kLookAhead = 0.04;  // of the field of view, by which it looks over the target
constexpr double kFastSpeed = 45;    // m/s, at which the next two have their full effect
constexpr double kSpeedWidening = radians(18);
constexpr double kSpeedClosing = 0.16;  // of the distance
constexpr double kSurgeRange = 0.14;    // of the distance, that it drops back at 1 g

// The share of a gap that closes in `elapsed`, so that the path does not depend on the frame rate.
double smoothing_factor(double elapsed, double lag) { return 1 - std::exp(-elapsed / lag); }

}  // namespace

Vec3 look_target(const BodyState& body, const VehicleSpec& spec) {
  return body.position + kUp * (spec.chassis.max.z + 0.15 * spec.radius + 0.2);
}

double follow_distance(const VehicleSpec& spec) {
  const double range = 2.6 + 1.9 * spec.radius;
  if (spec.domain == MovementDomain::kAir) return range * kAircraftRange;
  // Over a roof that is taller than a car's, it must stand farther back to see the tail.
  return range + 1.6 * std::max(spec.rest_height + spec.chassis.max.z - 1.5, 0.0);
}

Frame tilted(const Frame& eye, double up) {
  return looking_at(eye.origin, eye.to_world({std::cos(up), 0, std::sin(up)}));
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
                         double elapsed, CameraOffset offset, const CameraSettings& settings) {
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

  // A wider lens from closer in keeps the vehicle's size, and makes the roadside rush past.
  const double speed_share = saturate(speed_ / kFastSpeed);
  const double field_of_view = settings.field_of_view + kSpeedWidening * speed_share;
  // The smoothed speed trails by the acceleration times its lag.
  const double surge = clamp_abs((speed - speed_) / kSpeedLag / kGravity, 1);
  const double range = follow_distance(spec) * offset.zoom * settings.distance *
                       (1 - kSpeedClosing * speed_share + kSurgeRange * surge);
  const double yaw = heading_ - offset.swing;
  const Vec3 ahead{std::cos(yaw), std::sin(yaw), 0.7 * climb_ * std::cos(offset.swing)};
  const Vec3 target = look_target(body, spec);
  const Vec3 eye = target - ahead * range + kUp * ((flies ? kAircraftRise : kRise) * range);

  const double needed = lift_needed(eye, target, floor);
  lift_ = std::max(needed, mix(lift_, needed, share(kSettleLag)));
  const double tilt = offset.tilt + (flies ? 0 : kLookAhead * settings.field_of_view);
  return {.eye = tilted(looking_at(eye + kUp * lift_, target), tilt),
          .field_of_view = field_of_view};
}

}  // namespace switchback::desktop
