// The rail sets the body's velocities and never its pose. So a client's copy that is a little off
// the line, as after a correction, is drawn back smoothly.
#include "common/sim/rails.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/ground_probe.h"
#include "common/vehicle/parts/turret.h"

namespace switchback {
namespace {

constexpr double kFarthestOff = 3;      // m
constexpr double kLeastAligned = 0.5;   // cosine of the angle between the nose and the line
constexpr double kLongestFlight = 0.5;  // s
constexpr double kReturnTime = 0.4;     // s in which an error in place or heading fades
// The body follows the ground like a spring: an error asks for the speed that would close it in
// the first time, and the body takes up that speed in the second. That is 2.3 Hz, damped by 0.87.
constexpr double kFollowTime = 0.12;
constexpr double kResponseTime = 0.04;

// The plane through the places where the wheels meet the ground, in the body's frame.
struct Footing {
  double rise = 0;  // above where it is under a vehicle at rest
  Vec3 up;
  bool touches = false;
};

// A single track leaves the roll open, and then the body leans along `felt_up`.
Footing find_footing(const Stage& stage, const Actor& actor, const Vec3& felt_up, double dt) {
  const Probes& probes = actor.model->rail_probes;
  GroundSamples ground;
  probe_ground(stage, actor, {}, probes, dt, ground);
  Footing footing;
  InlineVector<Vec3, kMaxWheels> feet;
  Vec3 middle;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const bool touches = ground[i].contacts > 0;
    const double drop = touches ? ground[i].drop : probes[i].travel;
    feet.push_back(probes[i].hard_point - kUp * (drop + probes[i].radius));
    middle += feet[i] / static_cast<double>(probes.size());
    footing.touches = footing.touches || touches;
  }
  Vec3 spread;
  Vec3 moment;
  for (const Vec3& foot : feet) {
    spread += times(foot - middle, foot - middle);
    moment += (foot - middle) * foot.z;
  }
  const double ahead = moment.x / std::max(spread.x, 1e-4);
  const double left = spread.y > 1e-4 ? moment.y / spread.y : -felt_up.y / std::max(felt_up.z, 1.0);
  footing.rise =
      middle.z - ahead * middle.x - left * middle.y + actor.model->vehicle.outline().rest_height;
  footing.up = normalized(Vec3{-ahead, -left, 1});
  return footing;
}

double next_speed(const VehicleState& vehicle, const RailPoint& here, double dt) {
  const double speed = std::max(0.0, dot(vehicle.body.velocity.xy(), here.tangent));
  if (vehicle.controls.brake > 0)
    return std::max(0.0, speed - vehicle.controls.brake * kRailBraking * dt);
  const double allowed = std::min<double>(vehicle.rail->speed, here.speed_limit);
  return std::clamp(allowed, speed - kRailBraking * dt, speed + kRailAcceleration * dt);
}

// Sets the body's climb and its tilting, given its motion over the map.
void follow_ground(const Stage& stage, Actor& actor, const Vec3& side_acceleration, double dt) {
  BodyState& body = actor.state->body;
  const Basis& axes = actor.frame.axes;
  const Footing footing = find_footing(
      stage, actor, axes.to_local(kUp * stage.level().gravity + side_acceleration), dt);
  actor.outcome.on_ground = footing.touches;
  actor.state->air_time = footing.touches ? 0 : static_cast<float>(actor.state->air_time + dt);

  const double falling = actor.start_velocity.z - stage.level().gravity * dt;
  const double response = dt / (kResponseTime + dt / 2);
  Vec3 tilting = actor.start_spin - axes.up * dot(actor.start_spin, axes.up);
  body.velocity.z = falling;
  if (footing.touches) {
    const Vec3 up = axes.to_world(footing.up);
    const double climb =
        (footing.rise / kFollowTime - dot(up.xy(), body.velocity.xy())) / std::max(up.z, 0.3);
    body.velocity.z = std::max(falling, mix(actor.start_velocity.z, climb, response));
    tilting = mix(tilting, cross(axes.up, up) / kFollowTime, response);
  }
  body.angular_velocity = tilting;
}

// The wheels roll and steer, and the gear fits, so that it looks right and is ready to be let go.
void keep_up_appearances(Actor& actor, double curvature, double dt) {
  VehicleState& vehicle = *actor.state;
  const VehicleModel& model = actor.model->vehicle;
  const Outline& outline = model.outline();
  vehicle.kind = model.state_at(dot(vehicle.body.velocity, actor.frame.axes.forward));
  if (outline.max_steer > 0) {
    vehicle.controls.steer =
        static_cast<float>(clamp_abs(-curvature * outline.wheelbase / outline.max_steer, 1));
    Probes unused;
    model.aim(vehicle, actor.frame.axes, 1, unused);
  }
  if (const auto& turret = model.params().turret) {
    actor.outcome.busy = turn_turret(*turret, vehicle.controls, dt, vehicle.turret);
  }
}

bool derail(VehicleState& vehicle) {
  vehicle.rail.reset();
  return false;
}

}  // namespace

bool ride_rail(const Stage& stage, Actor& actor, double dt) {
  VehicleState& vehicle = *actor.state;
  RailState& rail = *vehicle.rail;
  const RailLine* line = stage.rail(rail.route, rail.reverse);
  if (line == nullptr || vehicle.controls.throttle != 0 || vehicle.air_time > kLongestFlight) {
    return derail(vehicle);
  }

  const Vec2 place = vehicle.body.position.xy();
  const Vec3& nose = actor.frame.axes.forward;
  const RailPoint here = line->nearest(place, rail.segment);
  const Vec2 left{-here.tangent.y, here.tangent.x};
  const Vec2 astray = here.to_the_right(rail.offset) - place;
  if (length(astray) > kFarthestOff || dot(nose.xy(), here.tangent) < kLeastAligned ||
      (!line->closed() && here.along >= line->length())) {
    return derail(vehicle);
  }

  const double speed = next_speed(vehicle, here, dt);
  const RailPoint next = line->at(here.along + speed * dt / here.stretch_at(rail.offset));
  rail.segment = next.segment;
  const Vec2 course = here.tangent + next.tangent;
  const Vec2 velocity =
      course * (speed / std::max(length(course), 1.0)) + left * (dot(astray, left) / kReturnTime);
  const double turning = cross(here.tangent, next.tangent) / dt;
  vehicle.body.velocity = {velocity.x, velocity.y, 0};
  follow_ground(stage, actor, Vec3{left.x, left.y, 0} * (speed * turning), dt);
  vehicle.body.angular_velocity +=
      actor.frame.axes.up * (turning + cross(nose.xy(), here.tangent) / kReturnTime);
  keep_up_appearances(actor, here.curvature, dt);
  actor.outcome.stopped_hard = true;
  actor.outcome.busy |= vehicle.controls.brake == 0;
  return true;
}

void derail_the_hit(std::span<const Touch> touches, std::span<const Reaction> reactions) {
  for (const Touch& touch : touches) {
    if (touch.impulse == 0 && !touch.is_joint()) continue;
    touch.first->state->rail.reset();
    if (touch.second != nullptr) touch.second->state->rail.reset();
  }
  for (const Reaction& reaction : reactions) {
    if (reaction.impulse != Vec3{}) reaction.on->state->rail.reset();
  }
}

}  // namespace switchback
