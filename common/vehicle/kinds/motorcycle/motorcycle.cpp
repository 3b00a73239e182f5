#include "common/vehicle/kinds/motorcycle/motorcycle.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/parts/assists.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kFallAngleMargin = radians(25);  // beyond the greatest lean, the rider has lost it

// At speed, full steering asks only for the turn that the greatest lean can balance:
// curvature = g tan(lean) / v². Leaning sharpens a wheel's steering by 1 / cos(lean).
WheeledParams with_lean_limit(const MotorcycleParams& params) {
  WheeledParams wheeled = params.base;
  const auto [rear, front] = std::ranges::minmax(wheeled.axles, {}, &AxleParams::x_m);
  const double reach =
      (front.x_m - rear.x_m) * kGravity * trig::sin(radians(params.lean.max_angle_deg));
  const double lock = std::max(radians(std::abs(front.max_steer_deg)), 1e-3);
  Curve limit;
  for (int i = 1; i <= 30; ++i) {
    const double speed = 0.5 * i + 0.1 * i * i;
    const double allowed = value_at(wheeled.steering.lock_by_speed_mps, speed);
    limit.push_back({speed, std::min(allowed, trig::atan2(reach, speed * speed) / lock)});
  }
  wheeled.steering.lock_by_speed_mps = limit;
  return wheeled;
}

// The rider's lean swings the body sideways about its tires, and only their grip can do that. So
// this takes back whatever of `swing`, a change of velocity, the tires had no grip left for.
void keep_within_grip(const Vec3& swing, double grip, StepContext& step) {
  Vec3 taken;
  Vec3 normal;
  double max_grip = 0;
  for (const GroundSample& ground : step.surroundings.ground) {
    if (ground.contacts == 0) continue;
    taken += ground.impulse * step.body.inverse_mass;
    normal += ground.normal;
    max_grip +=
        grip * ground.friction * dot(ground.impulse, ground.normal) * step.body.inverse_mass;
  }
  const Vec3 across = normalized(cross(normal, kForward), kLeft);
  const double along = dot(taken, cross(across, normalized(normal)));
  // A swing into the lean presses the tires down, but the ground must then hold the body up less.
  const double pressed = dot(taken, normal);
  const double borne = pressed > 0 ? saturate(1 + dot(swing, normal) / pressed) : 0;
  const double allowed =
      borne * std::max(std::sqrt(std::max(0.0, square(max_grip) - square(along))),
                       std::abs(dot(taken, across)));
  const double wanted = dot(taken + swing, across);
  step.next.velocity -= across * (wanted - clamp_abs(wanted, allowed));
}

}  // namespace

void Motorcycle::check(const Params& params, const VehicleParams& whole, Problems& problems) {
  Wheeled::check(params.base, whole, problems);
  const std::vector<AxleParams>& axles = params.base.axles;
  problems.add_if(axles.size() != 2 || axles[0].track_m != 0 || axles[1].track_m != 0, "axle",
                  "a motorcycle has two [[axle]] tables, each with track_m = 0");
}

void Motorcycle::check_plausibility(const Params& params, const VehicleParams& whole,
                                    Problems& warnings) {
  Wheeled::check_plausibility(params.base, whole, warnings);
}

Motorcycle::Motorcycle(const Params& params, const VehicleParams& whole)
    : Wheeled(with_lean_limit(params), whole, true),
      lean_(params.lean),
      height_(-to_body_frame(whole.body, {}).z),
      grip_(Wheeled::spec(params.base, whole.body).grip) {}

VehicleSpec Motorcycle::spec(const Params& params, const BodyParams& body) const {
  VehicleSpec spec = Wheeled::spec(params.base, body);
  spec.grip = std::min(spec.grip, trig::tan(radians(lean_.max_angle_deg)));
  spec.locomotion = Locomotion::kLeaningWheels;
  return spec;
}

VehicleReadout Motorcycle::readout(const Params& params, const ReadoutContext& context) {
  return Wheeled::readout(params.base, context, 2);
}

void Motorcycle::step(State& state, StepContext& step) const {
  const double max_lean = radians(lean_.max_angle_deg);
  const double lean = tilt_of(step.world_up).x;
  Vec3 swing;
  if (!step.surroundings.unmanned && std::abs(lean) < max_lean + kFallAngleMargin) {
    // In a steady turn, weight and the turn balance at tan(lean) = v ω / g, and the rider rests.
    const double gravity = step.surroundings.environment.gravity;
    double friction = 0;
    for (const GroundSample& ground : step.surroundings.ground) {
      if (ground.contacts > 0) friction = std::max(friction, ground.friction);
    }
    const double turning = clamp_abs(step.start.velocity.x * dot(step.start.spin, step.world_up),
                                     friction * grip_ * gravity);
    const double balanced =
        clamp_abs(trig::atan2(-turning, gravity), max_lean + kFallAngleMargin / 4);
    const double rate = step.next.spin.x - step.world_up.x * dot(step.next.spin, step.world_up);
    const double kick = implicit_spring_step(lean - balanced, rate, lean_.stiffness_per_s2,
                                             lean_.damping_per_s, step.dt);
    step.next.spin.x += kick;
    // On the ground it leans about its tires, not its center.
    if (friction > 0) swing.y = -kick * height_;
  }
  step.next.velocity += swing;
  Wheeled::step(state, step);
  keep_within_grip(swing, grip_, step);
}

}  // namespace switchback
