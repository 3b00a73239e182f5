// The rail sets the body's velocities and never its pose. So a client's copy that is a little off
// the line, as after a correction, is drawn back smoothly.
#include "common/gear/rails/rail_module.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/ground_probe.h"
#include "common/sim/sleep.h"
#include "common/vehicle/parts/turret.h"

namespace switchback {
namespace {

constexpr double kMaxOffLine = 3;    // m
constexpr double kMinAligned = 0.5;  // cosine of the angle between the nose and the line
constexpr double kMaxAirTime = 0.5;  // s
constexpr double kReturnTime = 0.4;  // s in which an error in place or heading fades
// The body follows the ground like a spring: an error asks for the speed that would close it in
// the first time, and the body takes up that speed in the second. That is 2.3 Hz, damped by 0.87.
constexpr double kFollowTime = 0.12;
constexpr double kResponseTime = 0.04;

// The plane through the places where the wheels meet the ground, in the body's frame.
struct GroundPlane {
  double rise = 0;  // above where it is under a vehicle at rest
  Vec3 up;
  bool touches = false;
};

// A single track leaves the roll open, and then the body leans along `felt_up`.
GroundPlane fit_ground_plane(const LevelCollision& level, const SimBody& body, const Vec3& felt_up,
                             double dt) {
  const WheelProbes& probes = body.model->ray_probes;
  GroundSamples ground;
  probe_ground(level, body, {}, probes, dt, ground);
  GroundPlane plane;
  InlineVector<Vec3, kMaxWheels> feet;
  Vec3 middle;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const bool touches = ground[i].contacts > 0;
    const double drop = touches ? ground[i].drop : probes[i].travel;
    feet.push_back(probes[i].hard_point - kUp * (drop + probes[i].radius));
    middle += feet[i] / static_cast<double>(probes.size());
    plane.touches = plane.touches || touches;
  }
  Vec3 spread;
  Vec3 moment;
  for (const Vec3& foot : feet) {
    spread += component_product(foot - middle, foot - middle);
    moment += (foot - middle) * foot.z;
  }
  const double ahead = moment.x / std::max(spread.x, 1e-4);
  const double left = spread.y > 1e-4 ? moment.y / spread.y : -felt_up.y / std::max(felt_up.z, 1.0);
  plane.rise = middle.z - ahead * middle.x - left * middle.y + body.spec().rest_height;
  plane.up = normalized(Vec3{-ahead, -left, 1});
  return plane;
}

double next_speed(const VehicleState& vehicle, const RailPoint& here, double dt) {
  const double speed = std::max(0.0, dot(vehicle.body.velocity.xy(), here.tangent));
  if (vehicle.controls.brake > 0)
    return std::max(0.0, speed - vehicle.controls.brake * kRailBraking * dt);
  const double allowed = std::min<double>(vehicle.rail->speed, here.speed_limit);
  return std::clamp(allowed, speed - kRailBraking * dt, speed + kRailAcceleration * dt);
}

// Sets the body's climb and its tilting, given its motion over the map.
void follow_ground(const LevelCollision& level, SimBody& body, const Vec3& side_acceleration,
                   double dt) {
  BodyState& motion = body.motion();
  const Basis& axes = body.frame.axes;
  const GroundPlane plane = fit_ground_plane(
      level, body, axes.to_local(kUp * level.data().gravity + side_acceleration), dt);
  body.outcome.on_ground = plane.touches;
  body.state->air_time = plane.touches ? 0 : static_cast<float>(body.state->air_time + dt);

  const double falling = body.start_velocity.z - level.data().gravity * dt;
  const double response = dt / (kResponseTime + dt / 2);
  Vec3 tilting = body.start_spin - axes.up * dot(body.start_spin, axes.up);
  motion.velocity.z = falling;
  if (plane.touches) {
    const Vec3 up = axes.to_world(plane.up);
    const double climb =
        (plane.rise / kFollowTime - dot(up.xy(), motion.velocity.xy())) / std::max(up.z, 0.3);
    motion.velocity.z = std::max(falling, mix(body.start_velocity.z, climb, response));
    tilting = mix(tilting, cross(axes.up, up) / kFollowTime, response);
  }
  motion.angular_velocity = tilting;
}

// The wheels roll and steer, and the gear fits, so that it looks right and is ready to be let go.
void update_running_gear(SimBody& body, double curvature, double dt) {
  VehicleState& vehicle = *body.state;
  const VehicleModel& model = body.model->vehicle;
  const VehicleSpec& spec = model.spec();
  vehicle.kind = model.state_at(dot(vehicle.body.velocity, body.frame.axes.forward));
  if (spec.max_steer > 0) {
    vehicle.controls.steer =
        static_cast<float>(clamp_abs(-curvature * spec.wheelbase / spec.max_steer, 1));
    WheelProbes unused;
    model.prepare_probes(vehicle, body.frame.axes, 1, unused);
  }
  if (const auto& turret = model.params().turret) {
    body.outcome.busy = turn_turret(*turret, vehicle.controls, dt, vehicle.turret);
  }
}

bool derail(VehicleState& vehicle) {
  vehicle.rail.reset();
  return false;
}

}  // namespace

bool RailModule::follow_rail(const LevelCollision& level, SimBody& body, double dt) {
  VehicleState& vehicle = *body.state;
  RailState& rail = *vehicle.rail;
  const RailLine* line = level.compiled()->rail(rail.route, rail.reverse);
  if (line == nullptr || vehicle.controls.throttle != 0 || vehicle.air_time > kMaxAirTime) {
    return derail(vehicle);
  }

  const Vec2 place = vehicle.body.position.xy();
  const Vec3& nose = body.frame.axes.forward;
  const RailPoint here = line->nearest(place, rail.segment);
  const Vec2 left{-here.tangent.y, here.tangent.x};
  const Vec2 off_line = here.to_the_right(rail.offset) - place;
  if (length(off_line) > kMaxOffLine || dot(nose.xy(), here.tangent) < kMinAligned ||
      (!line->closed() && here.along >= line->length())) {
    return derail(vehicle);
  }

  const double speed = next_speed(vehicle, here, dt);
  const RailPoint next = line->at(here.along + speed * dt / here.stretch_at(rail.offset));
  rail.segment = next.segment;
  const Vec2 course = here.tangent + next.tangent;
  const Vec2 velocity =
      course * (speed / std::max(length(course), 1.0)) + left * (dot(off_line, left) / kReturnTime);
  const double turning = cross(here.tangent, next.tangent) / dt;
  vehicle.body.velocity = {velocity.x, velocity.y, 0};
  follow_ground(level, body, Vec3{left.x, left.y, 0} * (speed * turning), dt);
  vehicle.body.angular_velocity +=
      body.frame.axes.up * (turning + cross(nose.xy(), here.tangent) / kReturnTime);
  update_running_gear(body, here.curvature, dt);
  body.is_guided = body.outcome.stopped_hard = true;
  body.outcome.busy |= vehicle.controls.brake == 0;
  return true;
}

void RailModule::after_integration(StepData& step) {
  for (const ContactManifold& manifold : step.contacts.manifolds()) {
    if (manifold.impulse == 0 && !manifold.is_joint()) continue;
    manifold.first->state->rail.reset();
    if (manifold.second != nullptr) manifold.second->state->rail.reset();
  }
  for (const WheelReaction& reaction : step.reactions) {
    if (reaction.impulse != Vec3{}) reaction.on->state->rail.reset();
  }
}

void RailModule::apply(const Change& change, WorldData& world) const {
  const auto* command = std::get_if<PutOnRail>(&change);
  VehicleState* vehicle = command != nullptr ? world.vehicles.find(command->vehicle) : nullptr;
  if (vehicle == nullptr) return;
  vehicle->rail = command->rail;
  vehicle->condition = without_timed_effects(vehicle->condition);  // no timer runs on a rail
  wake(*vehicle);
}

}  // namespace switchback
