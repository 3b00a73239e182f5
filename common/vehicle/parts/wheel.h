// A wheel with its suspension and tire, laid out on a body.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "common/vehicle/ground.h"
#include "common/vehicle/parts/axle_params.h"
#include "common/vehicle/parts/body_params.h"
#include "common/vehicle/parts/suspension.h"
#include "common/vehicle/parts/tire.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback {

struct Wheel {
  WheelProbe probe;  // pointing straight ahead
  Suspension suspension;
  Tire tire;
  std::size_t axle = 0;   // index in the file
  std::size_t other = 0;  // the axle's other wheel, or this one if it is alone
  double inertia = 0;
  double rolling_resistance = 0;
  double max_steer = 0;  // radians to the right at full right lock, before Ackermann
  double brake_torque = 0;
  double handbrake_torque = 0;
  double handbrake_grip = 1;
  bool driven = false;
  bool axis_normals = false;

  std::optional<Hub> hub;         // all of a vehicle's wheels have one, or none
  bool has_downforce = false;     // likewise
  double downforce = 0;           // N per (m/s)²
  double static_compression = 0;  // of its spring, and of its tire
  double static_deflection = 0;
  // Of its top to the left, in radians, at rest and for each meter of compression.
  double lean = 0;
  double lean_gain = 0;
  double caster_trail = 0;

  double radius() const { return probe.radius; }
};

// Front to back, and left first. Hard points are set so that the body rests
// level, with its center of mass at the file's height. A static load that is not positive means
// that the vehicle cannot stand.
std::vector<Wheel> build_wheels(const BodyParams& body, const TireParams& tire,
                                std::span<const AxleParams> axles);

WheelStates rolling_wheels(std::span<const Wheel> wheels, double speed);

// The chassis, radius, rest height and grip of a body on these wheels.
VehicleSpec spec_on_wheels(const BodyParams& body, std::span<const Wheel> wheels);

}  // namespace switchback
