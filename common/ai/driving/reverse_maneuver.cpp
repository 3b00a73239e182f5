#include "common/ai/driving/reverse_maneuver.h"

#include <algorithm>

#include "common/ai/driving/pedals.h"

namespace switchback {
namespace {

constexpr double kReversingSpeed = 3;       // m/s
constexpr double kMaxSpeedToReverse = 4;    // m/s; any faster, and it slows first
constexpr double kStallTime = 1.2;          // s
constexpr double kLongestReverse = 6;       // s
constexpr double kBumperRoom = 0.4;         // m
constexpr double kMaxReversingDepth = 0.3;  // m
constexpr double kFacingBearing = 1.15;     // radians; nearer the nose than this, it drives on

std::array<TurningCircle, 2> circles_of(const Situation& now, double radius) {
  const Vec2 pivot = now.at + now.forward * now.handling.pivot_x;
  const Vec2 out = left_of(now.forward) * radius;
  return {{{pivot + out, radius}, {pivot - out, radius}}};
}

// By how many meters the tightest turn would miss a point. Negative when it is outside both
// circles.
double depth_in_circles(const Situation& now, Vec2 point) {
  const auto [left, right] = circles_of(now, now.handling.tightest_radius);
  return left.radius - std::min(length(point - left.center), length(point - right.center));
}

// Whether the ground just behind ends, falls away or goes under deeper water, which no probe
// detects.
bool is_drop_behind(const Situation& now) {
  const Level& level = now.world.level();
  const Vec2 place = now.at + now.forward * (now.spec.chassis.min.x - 1.5);
  if (!level.terrain.covers(place)) return true;
  if (now.spec.domain != MovementDomain::kLand) return false;
  const double ground = now.ground_at(place, now.ground.height).height;
  const double drop = now.ground.height - ground;
  const double depth = level.water_height_at(place).value_or(ground) - ground;
  return drop > length(place - now.at) || (drop > 0.05 && depth > kMaxReversingDepth);
}

}  // namespace

std::array<TurningCircle, 2> turning_circles(const Situation& now) {
  const double geometric =
      now.spec.steers_wheels() ? now.spec.wheelbase / std::tan(now.handling.lock_at(now.speed)) : 0;
  return circles_of(now, std::max(geometric, square(now.speed) / now.cornering));
}

void ReverseManeuver::start(const Situation& now, double side, double min_distance) {
  side_ = side;
  began_at_ = now.at;
  min_distance_ = min_distance;
  time_ = stalled_time_ = 0;
}

std::optional<Input> ReverseManeuver::steer(const Situation& now, const SteeringTarget& target,
                                            const ObstacleAvoidance& avoidance,
                                            SteeringTarget& aim) {
  if (rotate(now.own.body.orientation, kUp).z < 0.55) {  // backing up will not help
    *this = {};
    return std::nullopt;
  }
  time_ += now.dt;
  const bool wheeled = now.spec.steers_wheels();
  const double bearing = turn_between(now.forward, target.point - now.at);
  const double depth = wheeled ? depth_in_circles(now, target.point) : 0;
  const double braking = now.handling.braking(now.ground.friction);
  const double stopping = kBumperRoom + square(now.speed) / braking;
  const bool crawling = std::abs(now.speed) < std::min(0.4, 0.3 * aim.speed);
  // A vehicle that turns on the spot is not stalled.
  const bool stalled = crawling &&
                       (now.own.air_time == 0 || now.own.chassis_touching || !wheeled) &&
                       std::abs(now.own.body.angular_velocity.z) < 0.15;
  stalled_time_ = stalled ? stalled_time_ + now.dt : 0;
  const bool stuck = stalled_time_ > kStallTime + 1 / braking;

  if (side_ == 0) {
    const bool blocked = avoidance.room_ahead() < stopping && now.speed < kMaxSpeedToReverse &&
                         avoidance.room_behind() > 2 * kBumperRoom && time_ > 0.5;
    if (stuck || blocked) {
      // Each try in one place backs farther, and every third swings the other way.
      stalls_ = length(now.at - began_at_) < (stuck ? 2 : 0.3) * now.spec.radius ? stalls_ + 1 : 0;
      const double side = sign(turn_between(now.forward, aim.point - now.at));
      start(now, stalls_ % 3 == 2 ? -side : side, now.spec.radius * (1 + 0.5 * (stalls_ % 4)));
    } else if (wheeled && (depth > target.tolerance || std::abs(bearing) > kPi / 2) &&
               std::abs(avoidance.swerve_angle()) < 0.3) {
      if (now.towing) {
        // A trailer would fold, so it drives on until the target is out of the circle.
        if (depth > target.tolerance)
          aim = {now.at + now.forward * now.look_ahead(), kMaxSpeedToReverse};
      } else if (now.speed > kMaxSpeedToReverse) {
        aim.speed = std::min(aim.speed, kMaxSpeedToReverse / 2);
      } else if (time_ > pause_ && avoidance.room_behind() > 3 * kBumperRoom &&
                 !is_drop_behind(now)) {
        start(now, sign(bearing), 0);
      }
    }
    if (side_ == 0) return std::nullopt;
  }

  const bool facing = min_distance_ > 0 || (depth < 0 && std::abs(bearing) < kFacingBearing);
  const bool hindered = (stuck && time_ > 0) || avoidance.room_behind() < stopping ||
                        time_ > kLongestReverse || (now.speed < -0.5 && is_drop_behind(now));
  if (hindered || (facing && length(now.at - began_at_) >= min_distance_)) {
    pause_ = hindered ? 2.5 : 1;
    side_ = time_ = stalled_time_ = 0;
    return std::nullopt;
  }
  // Backing up on opposite lock swings the nose the way that it wants to go.
  const double lock = now.towing ? 0.3 : 1;
  Input input = wheeled ? pedals_for(now, -kReversingSpeed)
                        : Input{.throttle = now.speed > -kReversingSpeed ? -0.8F : 0};
  const double steer = now.speed > 0.3 ? -side_ : side_ * lock + 2 * avoidance.rear_push();
  input.steer = wheeled ? to_axis(steer) : 0;
  return input;
}

}  // namespace switchback
