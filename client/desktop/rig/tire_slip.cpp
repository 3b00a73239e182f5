#include "client/desktop/rig/tire_slip.h"

#include <algorithm>
#include <utility>

#include "common/core/scalar.h"

namespace switchback::desktop {

std::vector<TireSlip> tire_slips(const VehicleSpec& spec, const Telemetry& telemetry) {
  std::vector<TireSlip> slips;
  if (!spec.wheels) return slips;
  std::size_t next = spec.wheels->has_parking_leg ? 1 : 0;
  std::vector<const AxleParams*> axles;
  for (const AxleParams& axle : spec.wheels->axles) axles.push_back(&axle);
  std::ranges::sort(axles, {}, [](const AxleParams* axle) { return std::pair{-axle->x_m, axle}; });
  for (const AxleParams* axle : axles) {
    const TireParams& tire = axle->tire ? *axle->tire : spec.wheels->tire;
    for (int left = axle->track_m > 0 ? 2 : 1; left > 0 && next < telemetry.wheels.size(); --left) {
      const WheelTelemetry& wheel = telemetry.wheels[next++];
      TireSlip& slip = slips.emplace_back(TireSlip{&wheel, axle, &tire});
      if (!wheel.on_ground) continue;
      slip.ratio = wheel.slip_ratio / tire.longitudinal.extremum_slip;
      slip.angle = wheel.slip_angle / radians(tire.lateral.extremum_slip_deg);
    }
  }
  return slips;
}

}  // namespace switchback::desktop
