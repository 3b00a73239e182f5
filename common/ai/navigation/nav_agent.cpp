#include "common/ai/navigation/nav_agent.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"
#include "common/vehicle/parts/floats.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kSideMargin = 0.35;    // m
constexpr double kKeelMargin = 0.4;     // m
constexpr double kClimbingShare = 0.7;  // the rest is for steering, and for starting on the slope
constexpr double kTippingGradeShare = 0.5;

}  // namespace

// On a grade G, a weight W presses with W cos and pulls back with W sin, so wheels of grip μ climb
// G = μ - rolling resistance. Taking thrust the same way errs on the safe side.
double NavAgent::steepest_grade(const Surface& surface, bool slope_limited) const {
  const double push = domain == MovementDomain::kLand
                          ? std::min(thrust, traction * surface.friction) - rolling_resistance -
                                surface.rolling_resistance
                          : thrust;
  const double grade = std::min(kClimbingShare * push, tipping_grade);
  return slope_limited ? std::min(grade, tire_grade) : grade;
}

std::optional<NavAgent> nav_agent_of(const VehicleParams& params, const VehicleSpec& spec) {
  const double half_width = spec.chassis.half_size().y;
  const double belly = spec.rest_height + spec.chassis.min.z;
  const double weight = params.body.mass_kg * kGravity;
  NavAgent agent{
      .domain = spec.domain,
      .radius = half_width + kSideMargin,
      .height = spec.rest_height + spec.chassis.max.z,
      .tipping_grade = kTippingGradeShare * half_width / std::max(spec.rest_height, 0.01)};
  if (spec.wheels) {
    const TireParams& tire = spec.wheels->tire;
    agent.step = std::min(0.6 * tire.radius_m, 0.8 * belly);
    agent.depth = tire.radius_m;
    agent.thrust = spec.wheels->drive_torque / (tire.radius_m * weight);
    agent.traction = spec.grip * spec.wheels->driven_share;
    agent.rolling_resistance = tire.rolling_resistance;
    agent.tire_grade = std::tan(radians(std::min(tire.max_slope_deg, 89.0)));
  } else if (spec.domain == MovementDomain::kWater) {
    agent.step = 0;
    agent.depth = draft_of(params.body, spec.chassis) + kKeelMargin;
    agent.height += kKeelMargin;
    agent.radius = spec.radius;  // it swings wide in a turn
    agent.thrust = spec.thrust.forward / weight;
  } else if (spec.domain != MovementDomain::kAir) {
    // Only its thrust holds it on a slope, whichever way it faces.
    agent.step = 0.5 * belly;
    agent.thrust = spec.thrust.reverse / weight;
  }
  return agent.thrust > 0 ? std::optional(agent) : std::nullopt;
}

// Speed through bends goes as the root of the friction, and soft ground wastes power.
double travel_cost(const Surface& surface) {
  return surface.travel_cost.value_or(1 / std::sqrt(std::clamp(surface.friction, 0.01, 1.0)) +
                                      10 * surface.rolling_resistance);
}

}  // namespace switchback
