#include "client/desktop/scene/dial.h"

namespace switchback::desktop {
namespace {

constexpr double kRedline = 0.88;  // of the engine's greatest speed

std::string whole(double value) { return std::to_string(std::lround(value)); }

std::string gear_name(int gear) {
  if (gear < 0) return "R";
  return gear == 0 ? "N" : std::to_string(gear);
}

}  // namespace

Dial read_dial(const VehicleParams& params, const Outline& outline, const PosedVehicle& vehicle,
               double height) {
  const Telemetry& telemetry = vehicle.telemetry;
  if (outline.anchored) {
    return {.above = "bearing",
            .figure = whole(degrees(vehicle.joints.turret_yaw)),
            .unit = "degrees",
            .below = whole(degrees(vehicle.joints.turret_pitch)) + " up"};
  }
  Dial dial{.figure = whole(3.6 * std::abs(telemetry.speed)), .unit = "km/h"};
  if (outline.habitat == Habitat::kAir) {
    dial.above = "rotor " + whole(100 * telemetry.rotor_speed) + "%";
    dial.figure = whole(3.6 * length(vehicle.state.body.velocity.xy()));
    dial.below = whole(std::max(height, 0.0)) + " m";
    dial.arc = telemetry.rotor_speed;
    return dial;
  }
  if (std::holds_alternative<WheeledParams>(params.kind) ||
      std::holds_alternative<MotorcycleParams>(params.kind)) {
    dial.below = gear_name(telemetry.gear);
  }
  if (outline.max_engine_rpm > 0) {
    dial.above = whole(50 * std::round(telemetry.engine_rpm / 50)) + " rpm";
    dial.arc = saturate(telemetry.engine_rpm / outline.max_engine_rpm);
    dial.redline = kRedline;
  } else {
    dial.above = "throttle";
    dial.arc = std::abs(vehicle.state.controls.throttle);
  }
  return dial;
}

}  // namespace switchback::desktop
