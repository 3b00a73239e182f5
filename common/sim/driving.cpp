#include "common/sim/driving.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/ground_probe.h"

namespace switchback {
namespace {

// A wheel treats what it stands on as immovable, which would shoot a light body out sideways. This
// is how much faster than the vehicle, in m/s, one tick may send it.
constexpr double kMostKick = 0.5;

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

}  // namespace

void drive_vehicle(const Stage& stage, Actor& actor, std::span<const Actor* const> neighbors,
                   double dt, std::vector<Reaction>& reactions, Telemetry* telemetry) {
  const VehicleModel& model = actor.model->vehicle;
  Surroundings around{.tow_brake = actor.tow_brake, .pull = actor.pull, .unmanned = actor.unmanned};
  sound_water(stage, actor, around);
  model.aim(*actor.state, actor.frame.axes, dt, around.probes);

  const Carriers carriers = probe_ground(stage, actor, neighbors, around.probes, dt, around.ground);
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
  const double late = actor.touched || actor.outcome.stopped_hard ? 1 : 0.5;
  const Vec3 turn = mix(actor.start_spin, body.angular_velocity, late) * dt + actor.turn;
  body.position += mix(actor.start_velocity, body.velocity, late) * dt + actor.push;
  // A vehicle that nobody brings back still has a state that can be stored.
  constexpr Vec3 kFarthest{9e4, 9e4, 9e4};
  body.position = lowest(highest(body.position, -kFarthest), kFarthest);
  // The spin was worked out in the body's frame, and turns with it.
  const Quat turned = from_rotation_vector(turn);
  body.orientation = normalized(turned * body.orientation);
  body.angular_velocity = rotate(turned, body.angular_velocity);
}

}  // namespace switchback
