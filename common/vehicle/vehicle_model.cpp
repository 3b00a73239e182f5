#include "common/vehicle/vehicle_model.h"

#include "common/vehicle/parts/assists.h"

namespace switchback {
namespace {

Kind build_kind(const VehicleParams& params) {
  return std::visit(
      [&]<class Params>(const Params& own) {
        return Kind{typename Params::Kind(own, params.body)};
      },
      params.kind);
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
  telemetry.speed = step.start.velocity.x;
  telemetry.on_ground = step.outcome.on_ground;
  telemetry.time_off_ground = step.outcome.on_ground ? 0 : state.air_time;
  telemetry.inverted = step.world_up.z < 0;
  telemetry.chassis_touching = state.chassis_touching;
  telemetry.chassis_was_touching = state.chassis_was_touching;
}

}  // namespace

VehicleModel::VehicleModel(const VehicleParams& params)
    : params_(params),
      body_(build_body(params.body)),
      kind_(build_kind(params)),
      outline_(std::visit([&](const auto& kind) { return kind.outline(params.body); }, kind_)) {}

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

void VehicleModel::aim(VehicleState& state, const Basis& axes, double dt, Probes& probes) const {
  const double speed = dot(state.body.velocity, axes.forward);
  std::visit(
      [&]<class K>(const K& kind) {
        kind.aim(std::get<typename K::State>(state.kind), state.controls, speed, dt, probes);
      },
      kind_);
}

StepOutcome VehicleModel::step(VehicleState& state, const Input& last_controls, const Basis& axes,
                               Surroundings& around, double dt, Telemetry* telemetry) const {
  const Vec3 world_up = axes.to_local(kUp);
  const Twist start{axes.to_local(state.body.velocity), axes.to_local(state.body.angular_velocity)};
  StepContext step{.dt = dt,
                   .body = body_,
                   .controls = state.controls,
                   .last_controls = last_controls,
                   .around = around,
                   .telemetry = telemetry,
                   .world_up = world_up,
                   .start = start,
                   .next = fly(body_, start, world_up, dt)};
  apply_assists(params_.assists, state, step);
  std::visit(
      [&]<class K>(const K& kind) { kind.step(std::get<typename K::State>(state.kind), step); },
      kind_);
  if (telemetry != nullptr) finish_telemetry(state, step, axes, *telemetry);

  state.body.velocity = clamp_length(axes.to_world(step.next.velocity), body_.max_speed);
  state.body.angular_velocity = clamp_length(axes.to_world(step.next.spin), kMaxSpin);
  state.air_time =
      step.outcome.on_ground ? 0 : static_cast<float>(std::min(state.air_time + dt, kLongestTimer));
  return step.outcome;
}

}  // namespace switchback
