#include "common/gear/damage/damage_module.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/sim/sleep.h"

namespace switchback {
namespace {

constexpr float kWreckBrake = 0.35;
constexpr double kScrapingSpeed = 3;   // m/s
constexpr double kStruggleFade = 0.1;  // each second

// What is left of the driver's controls.
Input impaired_controls(const SimBody& body) {
  const VehicleState& vehicle = *body.state;
  const VehicleCondition& condition = *vehicle.condition;
  const VehicleModel& model = body.model->vehicle;
  const Vec3 velocity = body.frame.axes.to_local(body.start_velocity);
  if (condition.wreck) {
    Input wrecked = released(body.last_controls);
    wrecked.brake = kWreckBrake;
    wrecked.rise = -1;
    wrecked.aim_yaw = static_cast<float>(vehicle.turret.yaw / kPi);
    wrecked.aim_pitch = static_cast<float>(vehicle.turret.pitch / (kPi / 2));
    return wrecked;
  }
  Input input = vehicle.controls;
  if (condition.staggering > 0) {
    input = released(input);
    const double drift = trig::atan2(-velocity.y * sign(velocity.x), std::abs(velocity.x) + 0.5);
    input.steer = static_cast<float>(clamp_abs(drift / std::max(model.spec().max_steer, 0.1), 1));
  } else if (condition.stunned > 0) {
    input.throttle = input.steer = input.rise = input.strafe = 0;
  } else if (model.params().damage && input.throttle * velocity.x > -0.5) {
    // Against the motion, the throttle is a brake.
    input.throttle *=
        static_cast<float>(mix(1, model.params().damage->least_power, condition.damage_share()));
  }
  return input;
}

void update_timers(SimBody& body, double dt) {
  VehicleCondition& condition = *body.state->condition;
  for (float* left : {&condition.keeping_momentum, &condition.stunned, &condition.staggering}) {
    body.outcome.busy |= *left > 0;
    *left = static_cast<float>(std::max(*left - dt, 0.0));
  }
  condition.grapplers = body.gripping_attachments;
  if (body.gripping_attachments == 0) {
    condition.struggle = 0;
  } else if (condition.struggle < 1) {
    condition.struggle = static_cast<float>(std::max(condition.struggle - kStruggleFade * dt, 0.0));
  }
  if (condition == VehicleCondition{}) body.state->condition.reset();
}

HitPoint hit_point_on(const SimBody& body, const ContactManifold& manifold) {
  return {body.frame.to_local(manifold.center),
          body.frame.axes.to_local(&body == manifold.first ? -manifold.normal : manifold.normal)};
}

void report_hit(const ContactManifold& manifold, const SimBody& victim, const SimBody* striker,
                double dt, std::vector<HitEvent>& hits) {
  if (!victim.params().damage) return;
  const double sliding = length(cross(manifold.relative_velocity(), manifold.normal));
  if (sliding < kScrapingSpeed && !manifold.is_impact()) return;
  HitEvent hit{.victim = victim.state->id,
               .amount = manifold.impulse,
               .on_victim = hit_point_on(victim, manifold),
               .rail = victim.state->rail};
  if (striker != nullptr) {
    hit.by = striker->state->id;
    hit.on_striker = hit_point_on(*striker, manifold);
    hit.by_tool = striker->is_attachment;
  }
  if (hit.by == hit.victim) return;
  if (manifold.is_impact()) hits.push_back(hit);
  if (sliding < kScrapingSpeed) return;
  hit.type = HitType::kScrape;
  hit.amount = sliding * dt;
  hits.push_back(hit);
}

void add_damage(const AddDamage& command, const Box& chassis, VehicleCondition& condition) {
  condition.damage =
      static_cast<std::uint16_t>(std::min<int>(condition.damage + command.damage, kFullDamage));
  add_dent(chassis, command.dent, condition.dents);
}

void begin_wreck(const Wreck& wreck, VehicleState& vehicle) {
  WreckState& state = vehicle.edit_condition().wreck.emplace(WreckState{wreck.cause});
  if (wreck.script != WreckScript::kNone) {
    const FloatVec3 velocity = narrow(vehicle.body.velocity);
    state.script = wreck.script;
    state.heading = static_cast<float>(heading(vehicle.body.orientation));
    state.velocity = {velocity[0], velocity[1]};
    state.rail = wreck.rail;
  }
  vehicle.rail.reset();
}

}  // namespace

void DamageModule::drive_impaired(SimBody& body, const DriveContext& context) {
  VehicleState& vehicle = *body.state;
  body.unmanned = vehicle.is_wrecked();
  const Input given = std::exchange(vehicle.controls, impaired_controls(body));
  drive_vehicle(body, context);
  vehicle.controls = given;
  if (vehicle.is_wrecked()) apply_wreck_motion(context.level, body, context.dt);
  update_timers(body, context.dt);
}

void DamageModule::after_solve(StepData& step) {
  limit_momentum_changes(step);
  for (const ContactManifold& each : step.contacts.manifolds()) {
    if (each.impulse == 0 || each.is_joint()) continue;
    report_hit(each, *each.first, each.second, step.dt, step.world->hits);
    if (each.second != nullptr)
      report_hit(each, *each.second, each.first, step.dt, step.world->hits);
  }
}

void DamageModule::apply(const Change& change, WorldData& world) const {
  VehicleState* vehicle = nullptr;
  if (const auto* command = std::get_if<AddDamage>(&change)) {
    vehicle = world.vehicles.find(command->vehicle);
    if (vehicle == nullptr) return;
    add_damage(*command, world.model_of(*vehicle).vehicle.spec().chassis,
               vehicle->edit_condition());
  } else if (const auto* wreck = std::get_if<Wreck>(&change)) {
    vehicle = world.vehicles.find(wreck->vehicle);
    if (vehicle == nullptr || vehicle->is_wrecked()) return;
    begin_wreck(*wreck, *vehicle);
    world.queued_events.push_back(
        {0, EventType::kWreck, vehicle->id, wreck->by, vehicle->body.position});
  } else if (const auto* repair = std::get_if<Repair>(&change)) {
    vehicle = world.vehicles.find(repair->vehicle);
    if (vehicle != nullptr) vehicle->condition.reset();
  }
  if (vehicle != nullptr) wake(*vehicle);
}

}  // namespace switchback
