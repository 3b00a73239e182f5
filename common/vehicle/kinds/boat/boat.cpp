#include "common/vehicle/kinds/boat/boat.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kShipMass = 5000;        // kg, from which a boat sounds of a slow diesel
constexpr double kRudderLift = 2.5;       // lift coefficient for each radian, of a stubby blade
constexpr double kPlaningSlope = 0.07;    // of a bottom trimmed at 4°
constexpr double kMaxPlaningDepth = 1.5;  // drafts, past which more depth gives no more lift

}  // namespace

void Boat::check(const Params& /*params*/, const VehicleParams& whole, Problems& problems) {
  const Box hull = bare_body_spec(whole.body).chassis;
  problems.add_if(draft_of(whole.body, hull) >= 2 * hull.half_size().z, "body.displacement_share",
                  "the boat would sink: this is the share of its box that displaces water, "
                  "about 0.6 for a hull and 1 for a barge");
}

Boat::Boat(const Params& params, const VehicleParams& whole)
    : params_(params),
      floats_(build_floats(whole.body, bare_body_spec(whole.body).chassis, {})),
      draft_(draft_of(whole.body, bare_body_spec(whole.body).chassis)),
      propeller_(to_body_frame(whole.body, params.propeller.at_m)),
      stern_(mix(floats_[0].center, floats_[1].center, 0.5)) {}

// The bottom lifts by the square of the speed and by how much of it is wet, so at speed it is a
// stiff spring that raises the hull out of the water's drag. Its slope makes some of that lift into
// drag.
void Boat::apply_planing_lift(StepContext& step) const {
  const auto count = static_cast<double>(floats_.size());
  const double speed = std::max(step.start.velocity.x, 0.0);
  const double rate =
      kWaterDensity / 2 * params_.planing_area_m2 * square(speed) / (count * draft_);
  const Twist moving = step.next;
  for (std::size_t i = 0; i < floats_.size(); ++i) {
    const Vec3& at = floats_[i].center;
    const double wet = std::min(step.surroundings.water_depths[i] + floats_[i].size.z / 2,
                                kMaxPlaningDepth * draft_);
    const double rising = dot(moving.velocity + cross(moving.spin, at), step.world_up);
    if (wet <= 0) continue;
    const double lift = rate * step.dt * std::max(0.0, wet - rising * step.dt) *
                        saturate(step.world_up.z) /
                        (1 + rate * square(step.dt) * count * step.body.inverse_mass_at(at, kUp));
    step.add_impulse(step.world_up * lift, at);
    step.add_impulse(kForward * (-kPlaningSlope * lift));
  }
}

VehicleSpec Boat::spec(const Params& params, const BodyParams& body) const {
  VehicleSpec spec = bare_body_spec(body);
  const PropellerParams& propeller = params.propeller;
  // Thrust (1 - v / pitch speed) = k v² + the drag of the lift, solved for v. A hull that planes is
  // the less wet for it.
  const double weight = body.mass_kg * kGravity;
  const double thrust = propeller.thrust_n + 1e-9;
  const double fade = 1 / propeller.pitch_speed_mps;
  double speed = 0;
  for (int i = 0; i < 8; ++i) {
    const double wet =
        weight / (weight + kWaterDensity / 2 * params.planing_area_m2 * square(speed));
    const double area = 2 * spec.chassis.half_size().y * draft_ * wet;
    const double drag = kWaterDensity / 2 * body.water_drag.x * area / thrust;
    const double spare = saturate(1 - kPlaningSlope * weight * (1 - wet) / thrust);
    speed = 2 * spare / (fade + std::sqrt(fade * fade + 4 * drag * spare));
  }
  spec.top_speed = std::min(speed, body.max_speed_mps);
  spec.domain = MovementDomain::kWater;
  spec.locomotion = Locomotion::kPropeller;
  spec.thrust = {propeller.thrust_n, propeller.reverse_share * propeller.thrust_n};
  return spec;
}

VehicleReadout Boat::readout(const Params& params, const ReadoutContext& context) {
  const double load = context.throttle();
  // A propeller out of the water races.
  const double speed = context.telemetry.on_water
                           ? std::abs(context.telemetry.speed) / params.propeller.pitch_speed_mps
                           : load;
  EngineSound engine = context.body.mass_kg >= kShipMass
                           ? governed_sound(6, 350, 1300, speed, load)
                           : governed_sound(4, 750, 6000, speed, load);
  engine.type = EngineType::kMarine;
  return {engine};
}

void Boat::step(State& state, StepContext& step) const {
  const PropellerParams& propeller = params_.propeller;
  const RudderParams& rudder = params_.rudder;
  const Input& controls = step.controls;
  state.rudder = static_cast<float>(
      move_toward(state.rudder, controls.steer, step.dt / std::max(rudder.time_to_lock_s, 1e-6)));
  const double angle = state.rudder * radians(rudder.max_angle_deg);
  step.outcome.busy |= controls.throttle != 0 || state.rudder != controls.steer;
  if (step.telemetry != nullptr) step.telemetry->rudder_angle = angle;

  const auto& depths = step.surroundings.water_depths;
  if (depths.empty()) return;
  if (params_.planing_area_m2 > 0) apply_planing_lift(step);
  const double depth = (depths[0] + depths[1]) / 2 + dot(stern_ - propeller_, step.world_up);
  const double wet = saturate(0.5 + depth / propeller.diameter_m);
  const Vec3 flow = step.next.velocity + cross(step.next.spin, propeller_);
  // A boat's only brake is its propeller, run against its way.
  const double throttle = clamp_abs(controls.throttle - controls.brake * clamp_abs(flow.x, 1), 1);
  const double thrust = wet * throttle * propeller.thrust_n *
                        (throttle < 0 ? propeller.reverse_share : 1) *
                        saturate(1 - sign(throttle) * flow.x / propeller.pitch_speed_mps);
  step.add_impulse(kForward * (thrust * step.dt), propeller_);

  // By momentum, the wash behind a disk of area A has v² greater by 2 T / (ρ A).
  const double disk = kPi / 4 * square(propeller.diameter_m);
  const double stream =
      thrust > 0 ? std::sqrt(square(flow.x) + 2 * thrust / (kWaterDensity * disk)) : flow.x;
  // The blade is a damper on the water that crosses it.
  const trig::SinCos blade = trig::sin_cos(angle);
  const Vec3 face{-blade.sin, blade.cos, 0};
  const double crossing = dot({stream, flow.y, 0}, face);
  const double damper =
      wet * kWaterDensity / 2 * rudder.area_m2 * kRudderLift * std::abs(stream) * step.dt;
  step.add_impulse(
      face * (-damper * crossing / (1 + damper * step.body.inverse_mass_at(propeller_, face))),
      propeller_);
}

}  // namespace switchback
