#include "common/vehicle/kinds/boat/boat.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/parts/floats.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kRudderLift = 2.5;  // lift coefficient for each radian, of a stubby blade

}  // namespace

void Boat::check(const Params& /*params*/, const VehicleParams& whole, Problems& problems) {
  const Box hull = bare_outline(whole.body).chassis;
  if (draft_of(whole.body, hull) >= 2 * hull.half_size().z) {
    problems.push_back({"body.displacement_share",
                        "the boat would sink: this is the share of its box that displaces water, "
                        "about 0.6 for a hull and 1 for a barge"});
  }
}

Boat::Boat(const Params& params, const VehicleParams& whole)
    : params_(params), propeller_(to_body_frame(whole.body, params.propeller.at_m)) {
  const std::vector<Float> floats = build_floats(whole.body, bare_outline(whole.body).chassis, {});
  stern_ = mix(floats[0].center, floats[1].center, 0.5);
}

Outline Boat::outline(const BodyParams& body) const {
  Outline outline = bare_outline(body);
  const PropellerParams& propeller = params_.propeller;
  // Thrust (1 - v / pitch speed) = k v², solved for v.
  const double area = 2 * outline.chassis.half_size().y * draft_of(body, outline.chassis);
  const double drag = kWaterDensity / 2 * body.water_drag.x * area / (propeller.thrust_n + 1e-9);
  const double fade = 1 / propeller.pitch_speed_mps;
  outline.top_speed = std::min(2 / (fade + std::sqrt(fade * fade + 4 * drag)), body.max_speed_mps);
  outline.habitat = Habitat::kWater;
  return outline;
}

void Boat::step(State& state, StepContext& step) const {
  const auto& [propeller, rudder] = params_;
  const Input& controls = step.controls;
  state.rudder = static_cast<float>(
      move_toward(state.rudder, controls.steer, step.dt / std::max(rudder.time_to_lock_s, 1e-6)));
  const double angle = state.rudder * radians(rudder.max_angle_deg);
  step.outcome.busy |= controls.throttle != 0 || state.rudder != controls.steer;
  if (step.telemetry != nullptr) step.telemetry->rudder_angle = angle;

  const auto& depths = step.around.water_depths;
  if (depths.empty()) return;
  const double depth = (depths[0] + depths[1]) / 2 + dot(stern_ - propeller_, step.world_up);
  const double wet = saturate(0.5 + depth / propeller.diameter_m);
  const Vec3 flow = step.next.velocity + cross(step.next.spin, propeller_);
  // A boat's only brake is its propeller, run against its way.
  const double throttle = clamp_abs(controls.throttle - controls.brake * clamp_abs(flow.x, 1), 1);
  const double thrust = wet * throttle * propeller.thrust_n *
                        (throttle < 0 ? propeller.reverse_share : 1) *
                        saturate(1 - sign(throttle) * flow.x / propeller.pitch_speed_mps);
  step.push(kForward * (thrust * step.dt), propeller_);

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
  step.push(face * (-damper * crossing / (1 + damper * step.body.mobility(propeller_, face))),
            propeller_);
}

}  // namespace switchback
