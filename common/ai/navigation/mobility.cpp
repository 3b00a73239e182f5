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
constexpr double kTippingShare = 0.5;

double torque_at_wheels(const WheeledParams& car) {
  if (car.motor) return car.motor->torque_nm;
  if (!car.engine || !car.gearbox) return 0;
  return std::ranges::max(car.engine->torque_rpm_nm, {}, &Vec2::y).y *
         std::ranges::max(car.gearbox->ratios) * car.gearbox->final_drive * car.gearbox->efficiency;
}

// An open differential gives both wheels only what the lighter one can take.
double driven_share(const WheeledParams& car) {
  double driven = 0;
  for (const AxleParams& axle : car.axles) {
    const bool open = axle.track_m > 0 && axle.differential.type == DifferentialType::kOpen;
    const int wheels = static_cast<int>(axle.left.driven.value_or(axle.driven)) +
                       static_cast<int>(axle.right.driven.value_or(axle.driven));
    driven += wheels * (open ? 0.4 : 0.5);
  }
  return driven / static_cast<double>(car.axles.size());
}

struct ByKind {
  const BodyParams& body;
  const Outline& outline;
  Mobility mobility;

  double weight() const { return body.mass_kg * kGravity; }

  Mobility on_tires(const TireParams& tire, double torque, double driven) {
    const double belly = outline.rest_height + outline.chassis.min.z;
    mobility.step = std::min(0.6 * tire.radius_m, 0.8 * belly);
    mobility.depth = tire.radius_m;
    mobility.thrust = torque / (tire.radius_m * weight());
    mobility.traction = outline.grip * driven;
    mobility.rolling_resistance = tire.rolling_resistance;
    mobility.tire_grade = std::tan(radians(std::min(tire.max_slope_deg, 89.0)));
    return mobility;
  }

  std::optional<Mobility> operator()(const WheeledParams& car) {
    return on_tires(car.tire, torque_at_wheels(car), driven_share(car));
  }
  std::optional<Mobility> operator()(const MotorcycleParams& bike) { return (*this)(bike.wheeled); }
  std::optional<Mobility> operator()(const TankParams& tank) {
    return on_tires(tank.tire, tank.tracks.torque_nm, 1);
  }
  // Only its fans hold it on a slope, whichever way it faces.
  std::optional<Mobility> operator()(const HovercraftParams& craft) {
    mobility.step = 0.5 * (outline.rest_height + outline.chassis.min.z);
    mobility.thrust = craft.fans.reverse_share * craft.fans.thrust_n / weight();
    return mobility;
  }
  std::optional<Mobility> operator()(const BoatParams& boat) {
    mobility.step = 0;
    mobility.depth = draft_of(body, outline.chassis) + kKeelMargin;
    mobility.height += kKeelMargin;
    mobility.radius = outline.radius;  // it swings wide in a turn
    mobility.thrust = boat.propeller.thrust_n / weight();
    return mobility;
  }
  std::optional<Mobility> operator()(const HelicopterParams& /*helicopter*/) const {
    return mobility;
  }
  template <class Unpowered>
  std::optional<Mobility> operator()(const Unpowered& /*kind*/) const {
    return std::nullopt;
  }
};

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
  ByKind by_kind{
      params.body,
      outline,
      {.habitat = outline.habitat,
       .radius = half_width + kSideMargin,
       .height = outline.rest_height + outline.chassis.max.z,
       .tipping_grade = kTippingShare * half_width / std::max(outline.rest_height, 0.01)}};
  const std::optional<Mobility> mobility = std::visit(by_kind, params.kind);
  return mobility && mobility->thrust > 0 ? mobility : std::nullopt;
}

// Speed through bends goes as the root of the friction, and soft ground wastes power.
double travel_cost(const Surface& surface) {
  return surface.travel_cost.value_or(1 / std::sqrt(std::clamp(surface.friction, 0.01, 1.0)) +
                                      10 * surface.rolling_resistance);
}

}  // namespace switchback
