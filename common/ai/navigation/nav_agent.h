// Where a vehicle can go: its size, and what it can climb and wade. Vehicles that agree in all of
// this share a navigation mesh.
#pragma once

#include <optional>

#include "common/level/level.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback {

struct VehicleParams;

// Lengths are in meters, and grades in meters a meter.
struct NavAgent {
  MovementDomain domain = MovementDomain::kLand;
  double radius = 1;  // half its width, and a margin
  double height = 2;
  double step = 0.2;  // the highest curb that it drives over
  double depth = 0;   // the most water that it wades, or the least that it floats in
  // These three are shares of its weight.
  double thrust = 1;    // the most that its engine can push with
  double traction = 1;  // the most that its driven wheels can, on a surface of friction 1
  double rolling_resistance = 0;
  double tipping_grade = 1;  // the steepest that it safely stands across
  double tire_grade = 1;     // from its tires' `max_slope_deg`, which a zone can lift

  bool operator==(const NavAgent&) const = default;

  // Negative where it cannot move even on the level.
  double steepest_grade(const Surface& surface, bool slope_limited) const;
};

// Nothing for what cannot move by itself, such as a trailer.
std::optional<NavAgent> nav_agent_of(const VehicleParams& params, const VehicleSpec& spec);

// Of a meter on a surface, where asphalt is 1.
double travel_cost(const Surface& surface);

}  // namespace switchback
