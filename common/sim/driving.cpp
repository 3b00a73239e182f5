#include "common/sim/driving.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/ground_probe.h"
#include "common/sim/slipstream.h"
#include "common/sim/wheel_paths.h"

namespace switchback {
namespace {

// A wheel treats what it stands on as immovable, which would shoot a light body out sideways. This
// is how much faster than the vehicle, in m/s, one tick may send it.
constexpr double kMostKick = 0.5;

// A wheel takes the ground for a plane during a step. So a tick in which it moves farther than this
// toward a face, in meters, is driven in substeps. The error grows with the square of a step, so a
// tick that is longer than usual is allowed less.
constexpr double kMostApproach = 0.04;
constexpr double kUsualTick = 1.0 / 60;
constexpr double kMostSubsteps = 32;

void sound_water(const Stage& stage, const Actor& actor, Surroundings& around) {
  const Water* water = stage.level().water_at(actor.frame.origin.xy());
  if (water == nullptr || actor.bounds.min.z > water->height + water->wave_height) return;
  for (const Float& part : actor.model->vehicle.floats()) {
    const Vec3 at = actor.frame.to_world(part.center);
    around.water_depths.push_back(water->surface_at(at.xy(), stage.time()) - at.z);
  }
}

Reaction reaction_on(const Actor& carrier, const Actor& rider, const GroundSample& sample) {
  const Vec3 at = rider.frame.to_world(sample.point);
  const Vec3 impulse = -rider.frame.axes.to_world(sample.impulse);
  const Vec3 direction = normalized(impulse);
  const Vec3 closing = rider.start_velocity - rider.frame.axes.to_world(sample.velocity);
  const double kick =
      length(impulse) * carrier.model->vehicle.body().mobility(
                            carrier.frame.to_local(at), carrier.frame.axes.to_local(direction));
  const double most = kMostKick + std::max(0.0, dot(closing, direction));
  return {&carrier, kick > most ? impulse * (most / kick) : impulse, at};
}

// What else is near stays where the tick found it, so substeps would leave a moving floor behind.
bool stands_on_moving_ground(const Carriers& carriers, const GroundSamples& ground) {
  return std::ranges::any_of(carriers, [](const Actor* carrier) { return carrier != nullptr; }) ||
         std::ranges::any_of(ground,
                             [](const GroundSample& sample) { return sample.velocity != Vec3{}; });
}

// Drives and moves the vehicle in equal parts of the tick, and then puts it back, since contacts
// are found from where it started. `around` is of the start.
void drive_in_substeps(const Stage& stage, Actor& actor, Surroundings& around, int count, double dt,
                       Telemetry* telemetry) {
  VehicleState& vehicle = *actor.state;
  BodyState& body = vehicle.body;
  const Pose start{body.position, body.orientation};
  const double part = dt / count;
  around.pull = {around.pull.velocity / count, around.pull.spin / count};
  for (int i = 0; i < count; ++i) {
    Actor now(*actor.model, vehicle, part);
    if (i > 0) {
      around.ground.clear();
      probe_ground(stage, now, {}, around.probes, part, around.ground);
    }
    now.outcome =
        actor.model->vehicle.step(vehicle, i == 0 ? actor.last_controls : vehicle.controls,
                                  now.frame.axes, around, part, i == 0 ? telemetry : nullptr);
    integrate(now, part);
    actor.outcome.on_ground |= now.outcome.on_ground;
    actor.outcome.busy |= now.outcome.busy;
  }
  const Quat turned = body.orientation * inverse(start.orientation);
  actor.mean_motion = {(body.position - start.position) / dt, to_rotation_vector(turned) / dt};
  body = {start.position, start.orientation, body.velocity,
          rotate(inverse(turned), body.angular_velocity)};
  if (telemetry == nullptr) return;
  for (WheelTelemetry& wheel : telemetry->wheels) {
    for (double* impulse : {&wheel.normal_impulse, &wheel.along_impulse, &wheel.across_impulse})
      *impulse *= count;
  }
}

}  // namespace

void drive_vehicle(const Stage& stage, Actor& actor, std::span<const Actor* const> neighbors,
                   double dt, std::vector<Reaction>& reactions, Telemetry* telemetry) {
  const VehicleModel& model = actor.model->vehicle;
  Surroundings around;  // with braces, the compiler would clear all of its kilobytes
  around.tow_brake = actor.tow_brake;
  around.pull = actor.pull;
  around.environment.gravity = stage.level().gravity;
  around.towed = actor.state->tow.tug != kNoVehicle;
  around.unmanned = actor.unmanned;
  if (const Vec2 wind = stage.level().wind; wind != Vec2{})
    around.environment.wind = actor.frame.axes.to_local({wind.x, wind.y, 0});
  if (actor.model->feels_slipstream) around.environment.air_share = share_of_air(actor, neighbors);
  sound_water(stage, actor, around);
  model.aim(*actor.state, actor.frame.axes, dt, around.probes);

  const Carriers carriers = probe_ground(stage, actor, neighbors, around.probes, dt, around.ground);
  const WheelPaths paths = examine_wheel_paths(stage, actor, around, dt);
  actor.near_steep_face = paths.near_steep_face;
  const double parts = paths.approach / kMostApproach * square(std::max(dt / kUsualTick, 1.0));
  if (parts > 1 && !stands_on_moving_ground(carriers, around.ground)) {
    const int count = static_cast<int>(std::min(parts + 1, kMostSubsteps));
    return drive_in_substeps(stage, actor, around, count, dt, telemetry);
  }
  actor.outcome =
      model.step(*actor.state, actor.last_controls, actor.frame.axes, around, dt, telemetry);

  for (std::size_t i = 0; i < carriers.size(); ++i) {
    if (carriers[i] != nullptr)
      reactions.push_back(reaction_on(*carriers[i], actor, around.ground[i]));
  }
}

void integrate(const Actor& actor, double dt) {
  BodyState& body = actor.state->body;
  body.velocity = clamp_length(body.velocity, actor.model->vehicle.body().max_speed);
  body.angular_velocity = clamp_length(body.angular_velocity, kMaxSpin);
  // The trapezoid rule is exact under a steady force, and the springs count on it. A rigid contact
  // acts at once instead, and was solved for the final velocity.
  Twist motion{body.velocity, body.angular_velocity};
  if (!actor.touched && !actor.outcome.stopped_hard) {
    motion = actor.mean_motion.value_or(Twist{mix(actor.start_velocity, motion.velocity, 0.5),
                                              mix(actor.start_spin, motion.spin, 0.5)});
  }
  const Twist& push_out = actor.outcome.push_out;
  const Vec3 turn = motion.spin * dt + actor.turn + actor.frame.axes.to_world(push_out.spin);
  body.position += motion.velocity * dt + actor.push + actor.frame.axes.to_world(push_out.velocity);
  // A vehicle that nobody brings back still has a state that can be stored.
  constexpr Vec3 kFarthest{9e4, 9e4, 9e4};
  body.position = lowest(highest(body.position, -kFarthest), kFarthest);
  // The spin was worked out in the body's frame, and turns with it.
  const Quat turned = from_rotation_vector(turn);
  body.orientation = normalized(turned * body.orientation);
  body.angular_velocity = rotate(turned, body.angular_velocity);
}

}  // namespace switchback
