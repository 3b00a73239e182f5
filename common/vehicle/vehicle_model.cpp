#include "common/vehicle/vehicle_model.h"

#include <algorithm>

#include "common/core/assert.h"
#include "common/vehicle/parts/assists.h"
#include "common/vehicle/parts/turret.h"

namespace switchback {
namespace {

Kind build_kind(const VehicleParams& params) {
  SB_ASSERT(find_problems(params).empty());
  return std::visit(
      [&]<class Params>(const Params& own) { return Kind{typename Params::Kind(own, params)}; },
      params.kind);
}

VehicleSpec build_spec(const VehicleParams& params, const Kind& kind) {
  VehicleSpec spec = std::visit(
      [&]<class K>(const K& own) {
        return own.spec(std::get<typename K::Params>(params.kind), params.body);
      },
      kind);
  const double draft = draft_of(params.body, spec.chassis);
  if (!spec.float_height && draft < 2 * spec.chassis.half_size().z) {
    spec.float_height = -spec.chassis.min.z - draft;
  }
  for (const ConvexParams& part : params.body.convex) {
    for (const Vec3& point : part.points_m) {
      spec.radius = std::max(spec.radius, length(to_body_frame(params.body, point)));
    }
  }
  for (const ArmParams& arm : params.arms) {
    const double tool = length(tool_box(arm).max);
    spec.arm_reach = std::max(spec.arm_reach,
                              length(to_body_frame(params.body, arm.pivot_m)) + arm.reach_m + tool);
  }
  if (params.towing.hitch_m) spec.hitch = to_body_frame(params.body, *params.towing.hitch_m);
  if (params.towing.coupler_m) spec.coupler = to_body_frame(params.body, *params.towing.coupler_m);
  spec.is_solid = !params.pad;
  spec.anchored |= !spec.is_solid;
  return spec;
}

// The parts report in the body's frame.
void finish_telemetry(const VehicleState& state, const StepContext& step, const Basis& axes,
                      Telemetry& telemetry) {
  for (WheelTelemetry& wheel : telemetry.wheels) {
    if (!wheel.on_ground) continue;
    wheel.contact_point = state.body.position + axes.to_world(wheel.contact_point);
    wheel.normal = axes.to_world(wheel.normal);
    wheel.along = axes.to_world(wheel.along);
    wheel.across = axes.to_world(wheel.across);
  }
  for (AppliedForce& lift : telemetry.buoyancy) {
    lift = {state.body.position + axes.to_world(lift.at), axes.to_world(lift.force)};
  }
  telemetry.speed = step.start.velocity.x;
  telemetry.on_ground = step.outcome.on_ground;
  telemetry.time_off_ground = step.outcome.on_ground ? 0 : state.air_time;
  telemetry.inverted = step.world_up.z < 0;
  telemetry.chassis_touching = state.chassis_touching;
  telemetry.chassis_was_touching = state.chassis_was_touching;
}

}  // namespace

VehicleModel::VehicleModel(const VehicleParams& params)
    : params_(params), kind_(build_kind(params)), spec_(build_spec(params, kind_)) {
  body_ = build_body(params.body, spec_.shape);
  if (spec_.anchored) {
    body_.inverse_mass = 0;
    body_.inverse_inertia = {};
  }
  floats_ = build_floats(params.body, spec_.chassis, resting_probes());
}

WheelProbes VehicleModel::resting_probes() const {
  VehicleState still{.kind = state_at(0)};
  WheelProbes probes;
  prepare_probes(still, {}, 0, probes);
  return probes;
}

KindState VehicleModel::state_at(double speed) const {
  return std::visit([&](const auto& kind) { return KindState{kind.state_at(speed)}; }, kind_);
}

bool VehicleModel::fits(const KindState& state) const {
  return std::visit(
      [&]<class K>(const K& kind) {
        const auto* own = std::get_if<typename K::State>(&state);
        return own != nullptr && kind.fits(*own);
      },
      kind_);
}

void VehicleModel::prepare_probes(VehicleState& state, const Basis& axes, double dt,
                                  WheelProbes& probes) const {
  const double speed = dot(state.body.velocity, axes.forward);
  std::visit(
      [&]<class K>(const K& kind) {
        kind.prepare_probes(std::get<typename K::State>(state.kind), state.controls, speed, dt,
                            probes);
      },
      kind_);
}

StepOutcome VehicleModel::step(VehicleState& state, const Input& last_controls, const Basis& axes,
                               Surroundings& surroundings, double dt, Telemetry* telemetry) const {
  SB_ASSERT(fits(state.kind));
  SB_ASSERT(surroundings.ground.size() == surroundings.probes.size());
  const Vec3 world_up = axes.to_local(kUp);
  const Twist start{axes.to_local(state.body.velocity), axes.to_local(state.body.angular_velocity)};
  StepContext step{
      .dt = dt,
      .body = body_,
      .controls = state.controls,
      .last_controls = last_controls,
      .surroundings = surroundings,
      .telemetry = telemetry,
      .world_up = world_up,
      .start = start,
      .next = integrate_free_flight(body_, start, world_up, surroundings.environment, dt),
      .hubs = &state.hubs};
  step.next.velocity += surroundings.joint_motion.velocity;
  step.next.spin += surroundings.joint_motion.spin;
  if (!surroundings.unmanned) apply_assists(params_.assists, state, step);
  const bool wet = !surroundings.water_depths.empty() && apply_water(floats_, step);
  if (params_.turret)
    step.outcome.busy |= turn_turret(*params_.turret, state.controls, dt, state.turret);
  std::visit(
      [&]<class K>(const K& kind) { kind.step(std::get<typename K::State>(state.kind), step); },
      kind_);
  if (telemetry != nullptr) {
    telemetry->on_water = wet || std::ranges::any_of(surroundings.ground, &GroundSample::is_water);
    finish_telemetry(state, step, axes, *telemetry);
  }

  state.body.velocity = clamp_length(axes.to_world(step.next.velocity), body_.max_speed);
  state.body.angular_velocity = clamp_length(axes.to_world(step.next.spin), body_.max_spin);
  state.air_time = step.outcome.on_ground || wet
                       ? 0
                       : static_cast<float>(std::min(state.air_time + dt, kMaxTimer));
  return step.outcome;
}

}  // namespace switchback
