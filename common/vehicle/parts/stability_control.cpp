#include "common/vehicle/parts/stability_control.h"

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kMinControlledSpeed = 4;  // m/s
constexpr double kAnticipation = 0.3;      // s for which a yaw that grip cannot follow is counted
// Shares of a tire's best slip angle.
constexpr double kOversteerFrom = 0.6;
constexpr double kUndersteerFrom = 1.2;

}  // namespace

StabilityIntervention control_stability(std::span<const Wheel> wheels, const StepContext& step) {
  const Twist& motion = step.start;
  const GroundSample& ground = step.around.ground[wheels.size() - 1];
  const Vec3 velocity = motion.velocity - ground.velocity;
  if (ground.contacts == 0 || velocity.x < kMinControlledSpeed) return {};
  // Positive when the tire pushes to the left.
  const auto slip_of = [&](std::size_t i, double more) {
    const Vec2 own{velocity.x, velocity.y + motion.spin.z * wheels[i].probe.hard_point.x};
    return (cross(own, step.around.probes[i].heading) / velocity.x + more) /
           wheels[i].tire.across.extremum_slip;
  };
  const double max_yaw = ground.friction * wheels.back().tire.across.extremum_grip *
                         step.around.environment.gravity / velocity.x;
  const std::size_t last = wheels.size() - 1;
  const double rear =
      slip_of(last, kAnticipation * (motion.spin.z - clamp_abs(motion.spin.z, max_yaw)));
  // The outer front wheel turns the nose out of a spin, and the inner rear one turns it in.
  if (const double excess = saturate(2 * (std::abs(rear) - kOversteerFrom)); excess > 0) {
    return {rear > 0 ? wheels.front().other : 0, excess, 1 - excess};
  }
  const double front = slip_of(0, 0);
  const double excess = saturate(std::abs(front) - kUndersteerFrom);
  return {front > 0 ? wheels.back().other : last, excess / 4, 1 - excess / 2};
}

}  // namespace switchback
