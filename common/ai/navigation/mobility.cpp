#include "common/ai/navigation/mobility.h"

#include <algorithm>
#include <cmath>
#include <variant>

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
double Mobility::steepest_grade(const Surface& surface, bool slope_limited) const {
  const double push = habitat == Habitat::kLand
                          ? std::min(thrust, traction * surface.friction) - rolling_resistance -
                                surface.rolling_resistance
                          : thrust;
  const double grade = std::min(kClimbingShare * push, tipping_grade);
  return slope_limited ? std::min(grade, tire_grade) : grade;
}

std::optional<Mobility> mobility_of(const VehicleParams& params, const Outline& outline) {
  const double half_width = outline.chassis.half_size().y;
  const double belly = outline.rest_height + outline.chassis.min.z;
  const double weight = params.body.mass_kg * kGravity;
  Mobility mobility{
      .habitat = outline.habitat,
      .radius = half_width + kSideMargin,
      .height = outline.rest_height + outline.chassis.max.z,
      .tipping_grade = kTippingGradeShare * half_width / std::max(outline.rest_height, 0.01)};
  if (outline.wheels) {
    const TireParams& tire = outline.wheels->tire;
    mobility.step = std::min(0.6 * tire.radius_m, 0.8 * belly);
    mobility.depth = tire.radius_m;
    mobility.thrust = outline.wheels->drive_torque / (tire.radius_m * weight);
    mobility.traction = outline.grip * outline.wheels->driven_share;
    mobility.rolling_resistance = tire.rolling_resistance;
    mobility.tire_grade = std::tan(radians(std::min(tire.max_slope_deg, 89.0)));
  } else if (outline.habitat == Habitat::kWater) {
    mobility.step = 0;
    mobility.depth = draft_of(params.body, outline.chassis) + kKeelMargin;
    mobility.height += kKeelMargin;
    mobility.radius = outline.radius;  // it swings wide in a turn
    mobility.thrust = outline.thrust.forward / weight;
  } else if (outline.habitat != Habitat::kAir) {
    // Only its thrust holds it on a slope, whichever way it faces.
    mobility.step = 0.5 * belly;
    mobility.thrust = outline.thrust.reverse / weight;
  }
  return mobility.thrust > 0 ? std::optional(mobility) : std::nullopt;
}

// Speed through bends goes as the root of the friction, and soft ground wastes power.
double travel_cost(const Surface& surface) {
  return surface.travel_cost.value_or(1 / std::sqrt(std::clamp(surface.friction, 0.01, 1.0)) +
                                      10 * surface.rolling_resistance);
}

}  // namespace switchback
