// How near each of a vehicle's tires is to sliding.
#pragma once

#include <vector>

#include "common/vehicle/telemetry.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback::desktop {

struct TireSlip {
  const WheelTelemetry* wheel = nullptr;
  const AxleParams* axle = nullptr;
  const TireParams* tire = nullptr;
  // Each as a share of the slip at peak grip, and 0 in the air. Signs are those of the telemetry.
  double ratio = 0;
  double angle = 0;

  double combined() const { return length(Vec2{ratio, angle}); }
};

// In the order of the telemetry's wheels, and pointing into both arguments. It is empty for a
// vehicle with no tires.
std::vector<TireSlip> tire_slips(const VehicleSpec& spec, const Telemetry& telemetry);

}  // namespace switchback::desktop
