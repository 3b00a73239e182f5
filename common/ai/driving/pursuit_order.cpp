#include "common/ai/driving/pursuit_order.h"

#include <algorithm>

#include "common/ai/driving/control_laws.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kLongestLead = 1.2;    // s
constexpr double kAimTolerance = 0.15;  // radians
constexpr double kCircleFactor = 1.4;   // of its tightest turn
constexpr double kHardTurn = 1;         // radians
constexpr double kPivotRate = 0.1;      // radians a second
constexpr double kSkidTurnRate = 0.5;
constexpr double kPostRoom = 5;  // m around the post at which a defender waits
constexpr double kUprightEnough = 0.85;
constexpr double kOutOfReach = 3;  // m up

// The other body, as the driver expects to find it.
struct Quarry {
  const VehicleState& state;
  Vec2 at;
  double contact = 0;  // m between the centers as the nose touches it
  double height = 0;   // of its underside over the driver's floor, now
};

Quarry anticipate(const Situation& now, const ObservedVehicle& other) {
  const VehicleSpec& spec = now.world.spec(other.state->model);
  const double contact = now.spec.chassis.max.x + spec.chassis.half_size().y;
  const BodyState& body = other.state->body;
  const Vec2 apart = position_of(other) - now.at;
  const double closing = std::max(now.speed, 12.0) - dot(body.velocity.xy(), unit(apart));
  const double lead =
      std::clamp((length(apart) - contact) / std::max(closing, 5.0), 0.0, kLongestLead);
  // It goes no farther than a wall.
  const Vec3 way = Vec3{body.velocity.x, body.velocity.y, 0} * lead;
  const double share = now.world.cast(body.position, body.position + way).value_or(1);
  return {*other.state, position_of(other) + way.xy() * share, contact,
          body.position.z - spec.rest_height - (now.own.body.position.z - now.spec.rest_height)};
}

// Within a cone behind the body, it steers for a point that closes in as it does, so that it
// arrives heading the way that the body is to go. Elsewhere it makes for a circle that leads into
// that cone.
SteeringTarget approach(const Situation& now, const Quarry& quarry, Vec2 wanted) {
  const Vec2 apart = quarry.at - now.at;
  const Vec2 way = turned(unit(wanted), clamp_abs(turn_between(wanted, apart), kAimTolerance));
  const double behind = dot(apart, way);
  const double aside = cross(way, now.at - quarry.at);
  const double run_up = behind - quarry.contact;
  if (behind > 0 && std::abs(aside) < 0.3 * quarry.contact + 0.8 * std::max(run_up, 0.0))
    return {quarry.at - way * std::clamp(0.6 * run_up + 0.5 * quarry.contact, 0.0, 14.0),
            now.spec.top_speed};

  const double radius = kCircleFactor * std::max(now.handling.tightest_radius, now.spec.radius);
  const double side = aside < 0 ? -1 : 1;
  const Vec2 to_center =
      apart - way * (quarry.contact + 0.5 * radius) + left_of(way) * (side * radius);
  const double range = length(to_center);
  const Vec2 tangent = turned(unit(to_center), -side * std::asin(std::min(radius / range, 1.0)));
  const double straight = std::sqrt(std::max(square(range) - square(radius), 0.0));
  return {now.at + tangent * std::max(straight, 3.0),
          std::sqrt(0.7 * now.cornering * radius +
                    now.handling.braking(now.ground.friction) * straight) +
              std::max(dot(quarry.state.body.velocity.xy(), tangent), 0.0)};
}

// To come to rest there.
SteeringTarget stop_at(const Situation& now, Vec2 point) {
  return {point, std::sqrt(now.handling.braking(now.ground.friction) * length(point - now.at))};
}

// Nothing to wait where it is.
std::optional<SteeringTarget> choose_target(const Situation& now, const Pursuit& pursuit,
                                            const Quarry& quarry) {
  if (pursuit.goal == Pursuit::Goal::kChase) return {{quarry.at, now.spec.top_speed}};
  const Vec2 out = unit(quarry.at - pursuit.place);
  if (pursuit.goal == Pursuit::Goal::kPush) return approach(now, quarry, out * -1);
  if (length(quarry.at - pursuit.place) < pursuit.radius) {
    // Any way will do that is not toward the place.
    return approach(now, quarry,
                    turned(out, clamp_abs(turn_between(out, quarry.at - now.at), kPi / 2)));
  }
  const Vec2 post = pursuit.place + out * (0.4 * pursuit.radius);
  return length(post - now.at) > kPostRoom ? std::optional(stop_at(now, post)) : std::nullopt;
}

// On a wall or a bank the map says little, so it steers in its own frame.
Input drive_on_wall(const Situation& now, const Vec3& point) {
  const Vec3 local = now.own.body.frame().to_local(point);
  return {.throttle = 1, .steer = to_axis(-2 * turn_between({1, 0}, local.xy()))};
}

bool should_jump(const Situation& now, const Quarry& quarry) {
  const auto& jump = now.world.params(now.own.model).jump;
  const BodyState& body = quarry.state.body;
  const Vec2 apart = body.position.xy() - now.at;
  const double closing = dot(now.velocity - body.velocity.xy(), unit(apart));
  if (!jump || now.own.air_time > 0 || closing < 2 || dot(unit(apart), now.forward) < 0.9)
    return false;
  // Both fall alike until they meet.
  const double time = (length(apart) - quarry.contact) / closing;
  const double fall = now.world.level().gravity * square(time) / 2;
  const double gap = quarry.height + (body.velocity.z - jump->speed_mps) * time;
  return time > 0.15 && time < 0.6 && std::abs(gap) < 0.4 && jump->speed_mps * time - fall > 0.6;
}

}  // namespace

Input PursuitOrder::drive(const Situation& now, Input& presses, DriverDebugInfo& debug_info) {
  const auto other = std::ranges::find(now.vehicles, pursuit.body,
                                       [](const auto& each) { return each.state->id; });
  if (other == now.vehicles.end() || now.own.is_wrecked()) return hold_still(now);
  const Quarry quarry = anticipate(now, *other);
  std::optional<SteeringTarget> aim = choose_target(now, pursuit, quarry);
  if (!aim) return hold_still(now);
  // Under a body in the air it would only pass by.
  if (quarry.height > kOutOfReach)
    aim->speed = std::min(aim->speed, stop_at(now, aim->point).speed);
  // Tracks and fans turn slowly, and at speed would circle the point.
  if (!now.spec.steers_wheels()) {
    const double curvature = std::abs(curvature_toward(now.forward, aim->point - now.at));
    aim->speed = std::min(aim->speed, kSkidTurnRate / std::max(curvature, 1e-3));
  }
  debug_info.waypoint = quarry.at;
  debug_info.look_ahead = aim->point;
  debug_info.planned_speed = aim->speed;
  // Tracks and fans turn on the spot, which is no stall.
  if (!now.spec.steers_wheels() && std::abs(now.own.body.angular_velocity.z) > kPivotRate)
    return drive_toward(now, *aim);
  if (const std::optional<Input> backing = back_off_.update(now, aim->point, random_)) {
    debug_info.reversing = true;
    return *backing;
  }
  const double range = length(aim->point - now.at);
  if (!now.spec.steers_wheels()) return drive_toward(now, *aim);
  if (rotate(now.own.body.orientation, kUp).z < kUprightEnough)
    return drive_on_wall(now, {aim->point.x, aim->point.y, now.own.body.position.z - range});

  const double turn = turn_between(now.forward, aim->point - now.at);
  const double ahead = std::clamp(range, 2.0, 0.5 * now.look_ahead());
  Input input =
      drive_toward(now, {.point = now.at + turned(now.forward, clamp_abs(turn, kHardTurn)) * ahead,
                         .speed = aim->speed,
                         .grip_share = 0.95});
  input.boost = now.own.stunts && aim->speed >= now.spec.top_speed && std::abs(turn) < 0.15;
  if (should_jump(now, quarry)) ++presses.jump;
  return input;
}

}  // namespace switchback
