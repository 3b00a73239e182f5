#include "client/desktop/rig/feedback_forces.h"

#include <algorithm>
#include <cmath>

#include "client/desktop/rig/tire_slip.h"
#include "common/core/scalar.h"
#include "common/vehicle/parts/steering_params.h"

namespace switchback::desktop {
namespace {

// Those of a road car, as shares of the tire's radius: 50 mm and 15 mm on one of 0.33 m.
constexpr double kTypicalPneumaticTrail = 0.15;
constexpr double kTypicalCasterTrail = 0.045;
// m/s. Slower tires stick to the ground, and their forces would make a wheel oscillate.
constexpr double kFullFeedbackSpeed = 5;
// m/s of a spring. Roll and dive stay under the first.
constexpr double kLeastBump = 0.4;
constexpr double kHardestBump = 2.5;

// Most files give no trail, and so no steering torque. This is the lever in meters that such a file
// leaves out. As in the tire model, the pneumatic part shrinks to nothing at peak grip.
double missing_trail(const TireSlip& slip) {
  if (slip.tire->pneumatic_trail_m || slip.tire->magic_formula) return 0;
  const double caster = slip.axle->caster_trail_m == 0 ? kTypicalCasterTrail : 0;
  return slip.wheel->radius * (caster + kTypicalPneumaticTrail * saturate(1 - slip.combined()));
}

}  // namespace

double steering_force(const VehicleSpec& spec, double mass, const Telemetry& telemetry, double dt) {
  if (spec.locomotion != Locomotion::kSteeredWheels || !spec.wheels) return 0;
  const double ratio = SteeringParams().ratio;
  double torque = telemetry.steering_torque;
  for (const TireSlip& slip : tire_slips(spec, telemetry)) {
    if (slip.axle->max_steer_deg <= 0) continue;
    torque += missing_trail(slip) * slip.wheel->across_impulse / dt / ratio;
  }
  // Half the weight at the limit of grip, on the whole pneumatic trail.
  const double full =
      mass * kGravity / 2 * spec.grip * kTypicalPneumaticTrail * spec.wheels->tire.radius_m / ratio;
  const double force = torque / full * saturate(std::abs(telemetry.speed) / kFullFeedbackSpeed);
  return std::isfinite(force) ? clamp_abs(force, 1) : 0;
}

double skid_strength(const VehicleSpec& spec, const Telemetry& telemetry) {
  if (spec.locomotion == Locomotion::kSkidSteer) return 0;  // which slides in every turn
  double most = 0;
  for (const TireSlip& slip : tire_slips(spec, telemetry)) most = std::max(most, slip.combined());
  return saturate(most - 1);
}

double bump_strength(const Telemetry& before, const Telemetry& after, double dt) {
  double fastest = 0;
  for (std::size_t i = 0; i < std::min(before.wheels.size(), after.wheels.size()); ++i)
    fastest = std::max(fastest, (after.wheels[i].compression - before.wheels[i].compression) / dt);
  return saturate((fastest - kLeastBump) / (kHardestBump - kLeastBump));
}

}  // namespace switchback::desktop
