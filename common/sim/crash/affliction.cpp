#include "common/sim/crash/affliction.h"

#include <algorithm>
#include <utility>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/sim/crash/wreck_playing.h"

namespace switchback {
namespace {

constexpr float kWreckBrake = 0.35;
constexpr double kStruggleFade = 0.1;  // each second

// What is left of the driver's controls.
Input hindered(const Actor& actor) {
  const VehicleState& vehicle = *actor.state;
  const Condition& condition = *vehicle.condition;
  const VehicleModel& model = actor.model->vehicle;
  const Vec3 velocity = actor.frame.axes.to_local(actor.start_velocity);
  if (condition.wreck) {
    Input dead = released(actor.last_controls);
    dead.brake = kWreckBrake;
    dead.rise = -1;
    dead.aim_yaw = static_cast<float>(vehicle.turret.yaw / kPi);
    dead.aim_pitch = static_cast<float>(vehicle.turret.pitch / (kPi / 2));
    return dead;
  }
  Input input = vehicle.controls;
  if (condition.staggering > 0) {
    input = released(input);
    const double drift = trig::atan2(-velocity.y * sign(velocity.x), std::abs(velocity.x) + 0.5);
    input.steer =
        static_cast<float>(clamp_abs(drift / std::max(model.outline().max_steer, 0.1), 1));
  } else if (condition.stunned > 0) {
    input.throttle = input.steer = input.rise = input.strafe = 0;
  } else if (model.params().damage && input.throttle * velocity.x > -0.5) {
    // Against the motion, the throttle is a brake.
    input.throttle *=
        static_cast<float>(mix(1, model.params().damage->least_power, condition.damage_share()));
  }
  return input;
}

void wear_off(Actor& actor, double dt) {
  Condition& condition = *actor.state->condition;
  for (float* left : {&condition.keeping_momentum, &condition.stunned, &condition.staggering}) {
    actor.outcome.busy |= *left > 0;
    *left = static_cast<float>(std::max(*left - dt, 0.0));
  }
  condition.grapplers = actor.grapplers;
  if (actor.grapplers == 0) {
    condition.struggle = 0;
  } else if (condition.struggle < 1) {
    condition.struggle = static_cast<float>(std::max(condition.struggle - kStruggleFade * dt, 0.0));
  }
  if (condition == Condition{}) actor.state->condition.reset();
}

}  // namespace

void drive_afflicted(const Stage& stage, Actor& actor, std::span<const Actor* const> neighbors,
                     double dt, std::vector<Reaction>& reactions, Telemetry* telemetry) {
  VehicleState& vehicle = *actor.state;
  actor.unmanned = vehicle.is_wrecked();
  const Input given = std::exchange(vehicle.controls, hindered(actor));
  drive_vehicle(stage, actor, neighbors, dt, reactions, telemetry);
  vehicle.controls = given;
  if (vehicle.is_wrecked()) play_wreck(stage, actor, dt);
  wear_off(actor, dt);
}

}  // namespace switchback
