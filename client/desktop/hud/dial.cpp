#include "client/desktop/hud/dial.h"

#include "client/desktop/text/catalog.h"

namespace switchback::desktop {
namespace {

constexpr double kRedline = 0.88;  // of the engine's greatest speed

std::string whole(double value) { return std::to_string(std::lround(value)); }

std::string gear_name(const Catalog& catalog, int gear) {
  if (gear < 0) return catalog("hud.dial.reverse");
  return gear == 0 ? catalog("hud.dial.neutral") : std::to_string(gear);
}

}  // namespace

Dial read_dial(const Catalog& catalog, const VehicleSpec& spec, const PosedVehicle& vehicle,
               double floor) {
  const Telemetry& telemetry = vehicle.telemetry;
  if (spec.anchored) {
    return {.above = catalog("hud.dial.bearing"),
            .figure = whole(degrees(vehicle.joints.turret_yaw)),
            .unit = catalog("hud.dial.degrees"),
            .below = catalog("hud.dial.elevation", whole(degrees(vehicle.joints.turret_pitch)))};
  }
  Dial dial{.figure = whole(3.6 * std::abs(telemetry.speed)),
            .unit = catalog("hud.dial.speed_unit")};
  if (spec.domain == MovementDomain::kAir) {
    dial.above = catalog("hud.dial.rotor", whole(100 * telemetry.rotor_speed));
    dial.figure = whole(3.6 * length(vehicle.state.body.velocity.xy()));
    const double height = vehicle.state.body.position.z - spec.rest_height - floor;
    dial.below = catalog("hud.dial.height", whole(std::max(height, 0.0)));
    dial.arc = telemetry.rotor_speed;
    return dial;
  }
  if (spec.max_engine_rpm > 0) {
    dial.below = gear_name(catalog, telemetry.gear);
    dial.above = catalog("hud.dial.rpm", whole(50 * std::round(telemetry.engine_rpm / 50)));
    dial.arc = saturate(telemetry.engine_rpm / spec.max_engine_rpm);
    dial.redline = kRedline;
  } else {
    dial.above = catalog("hud.dial.throttle");
    dial.arc = std::abs(vehicle.state.controls.throttle);
  }
  return dial;
}

}  // namespace switchback::desktop
