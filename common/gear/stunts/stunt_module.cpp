#include "common/gear/stunts/stunt_module.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/sim/sleep.h"

namespace switchback {
namespace {

constexpr float kJumpWait = 0.2F;     // s, in which its wheels leave the ground
constexpr double kLongestHop = 0.08;  // s off the ground that still count as on it

// These three return the speed that they add along one of the body's axes.

double burn_boost(const BoostParams& boost, const SimBody& body, double dt) {
  float& tank = body.state->stunts->boost;
  if (!body.state->controls.boost) {
    tank = static_cast<float>(std::min(tank + boost.refill_s_per_s * dt, boost.tank_s));
    return 0;
  }
  const double burned = std::min<double>(dt, tank);
  tank = static_cast<float>(tank - burned);
  const double room = boost.top_speed_mps - dot(body.start_velocity, body.frame.axes.forward);
  return std::clamp(room, 0.0, boost.acceleration_mps2 * burned);
}

double jump_if_pressed(const JumpParams& jump, const SimBody& body, double dt) {
  StuntState& state = *body.state->stunts;
  state.jump_wait = static_cast<float>(std::max(state.jump_wait - dt, 0.0));
  if (state.jump_wait > 0) return 0;
  const bool in_air = body.state->air_time > kLongestHop;
  if (!in_air) state.air_jumps = 0;
  if (body.state->controls.jump == body.last_controls.jump ||
      (in_air && state.air_jumps >= jump.air_jumps)) {
    return 0;
  }
  if (in_air) ++state.air_jumps;
  state.jump_wait = kJumpWait;
  return jump.speed_mps;
}

// It makes up what gravity gives short of the hold, so on level ground it may do nothing.
double press_on_wall(const WallGripParams& grip, const SimBody& body, double gravity, double dt) {
  const double upright = body.frame.axes.up.z;
  if (body.state->air_time > kLongestHop || body.state->stunts->jump_wait > 0 ||
      upright < trig::cos(radians(grip.max_tilt_deg)) - 1e-9) {
    return 0;
  }
  return std::max(grip.hold_mps2 - gravity * upright, 0.0) * dt;
}

}  // namespace

void StuntModule::before_driving(StepData& step) {
  for (const std::uint32_t index : users) {
    SimBody& body = step.bodies[index];
    if (!body.active || body.state->is_wrecked()) continue;
    const VehicleParams& params = body.params();
    const StuntState before = *body.state->stunts;
    Vec3& gain = body.gear_thrust;
    if (params.boost) gain.x += burn_boost(*params.boost, body, step.dt);
    if (params.jump) gain.z += jump_if_pressed(*params.jump, body, step.dt);
    if (params.wall_grip)
      gain.z -= press_on_wall(*params.wall_grip, body, step.world->level.data().gravity, step.dt);
    body.joint_motion.velocity += gain;
    if (*body.state->stunts != before) wake(*body.state);
  }
}

void StuntModule::apply(const Change& change, WorldData& world) const {
  const auto* command = std::get_if<SetBoost>(&change);
  VehicleState* vehicle = command != nullptr ? world.vehicles.find(command->vehicle) : nullptr;
  if (vehicle == nullptr || !vehicle->stunts) return;
  if (const auto& boost = world.model_of(*vehicle).vehicle.params().boost)
    vehicle->stunts->boost = static_cast<float>(command->share * boost->tank_s);
  wake(*vehicle);
}

void StuntModule::fit_to_model(VehicleState& vehicle, const VehicleParams& params) const {
  if (!params.boost && !params.jump && !params.wall_grip) return vehicle.stunts.reset();
  const BoostParams boost = params.boost.value_or(BoostParams{.tank_s = 0});
  const double left = vehicle.stunts ? vehicle.stunts->boost : boost.start_share * boost.tank_s;
  vehicle.stunts = {.boost = static_cast<float>(std::min(left, boost.tank_s))};
}

}  // namespace switchback
