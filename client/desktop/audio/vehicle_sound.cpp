#include "client/desktop/audio/vehicle_sound.h"

#include "common/core/scalar.h"

namespace switchback::desktop::audio {
namespace {

constexpr double kLooseResistance = 0.01;  // the rolling resistance of ground that gives way
constexpr double kSquealSlip = 0.1;        // where a tire nears its peak
constexpr double kFullSquealSlip = 0.3;
constexpr double kFullSlide = 4;   // m/s of rubber over the ground
constexpr double kFullSpeed = 30;  // m/s, for the noise of rolling

GroundSound ground_sound_of(const Level& level, const VehicleSpec& spec, const BodyState& body,
                            const Telemetry& telemetry) {
  GroundSound sound;
  if (telemetry.on_water) sound.wash = saturate(length(body.velocity) / (kFullSpeed / 2));
  if (!spec.wheels) return sound;  // a cushion or skids make no noise
  // Noises add by their power.
  const auto add = [&](double& sum, double wheel) {
    sum = std::sqrt(square(sum) + square(wheel) / static_cast<double>(telemetry.wheels.size()));
  };
  for (const WheelTelemetry& wheel : telemetry.wheels) {
    if (!wheel.on_ground) continue;
    const Surface& surface = level.surfaces[wheel.surface];
    const double rolling = std::abs(wheel.spin) * wheel.radius;
    const double slip = std::hypot(wheel.slip_ratio, std::tan(wheel.slip_angle));
    const double sliding = smoothstep((slip - kSquealSlip) / (kFullSquealSlip - kSquealSlip)) *
                           saturate(slip * std::max(rolling, length(body.velocity)) / kFullSlide) *
                           saturate(std::max(rolling, length(body.velocity)) / 2);
    if (spec.wheels->tracked) {
      add(sound.rumble, saturate(3 * rolling / kFullSpeed));
    } else if (surface.rolling_resistance >= kLooseResistance) {
      add(sound.rumble, saturate(rolling / kFullSpeed + 0.7 * sliding));
    } else {
      add(sound.roll, saturate(rolling / kFullSpeed));
      // A squeal is rubber that sticks and lets go, which it cannot do on ice.
      add(sound.squeal, sliding * smoothstep((surface.friction - 0.3) / 0.5));
    }
  }
  return sound;
}

}  // namespace

VehicleSound sound_of(const World& world, const VehicleState& vehicle, bool occupied) {
  if (vehicle.asleep && !occupied) return {vehicle.id, vehicle.body.position};
  return sound_of(world, vehicle, world.inspect(vehicle));
}

VehicleSound sound_of(const World& world, const VehicleState& vehicle, const Telemetry& telemetry) {
  return {vehicle.id, vehicle.body.position, vehicle.body.velocity,
          readout_of(world.params(vehicle.model), vehicle, telemetry).engine,
          ground_sound_of(world.level(), world.spec(vehicle.model), vehicle.body, telemetry)};
}

}  // namespace switchback::desktop::audio
