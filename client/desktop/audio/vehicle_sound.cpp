#include "client/desktop/audio/vehicle_sound.h"

#include "common/core/scalar.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop::audio {
namespace {

constexpr double kDieselRpm = 3500;        // an engine that turns no faster is a big six
constexpr double kRotorTipSpeed = 210;     // m/s, much the same for every helicopter
constexpr double kShipMass = 5000;         // kg, from which a boat has a slow diesel
constexpr double kLooseResistance = 0.01;  // the rolling resistance of ground that gives way
constexpr double kSquealSlip = 0.1;        // where a tire nears its peak
constexpr double kFullSquealSlip = 0.3;
constexpr double kFullSlide = 4;   // m/s of rubber over the ground
constexpr double kFullSpeed = 30;  // m/s, for the noise of rolling

// `revs` runs from 0 to 1.
EngineSound four_stroke(int cylinders, double rpm, double revs, double load) {
  // Each cylinder fires once in two turns.
  return {.cylinders = cylinders,
          .pitch = rpm / 120 * cylinders,
          .load = load,
          .level = 0.3 + 0.35 * saturate(revs) + 0.35 * load};
}

// For a kind whose physics has no engine speed.
EngineSound governed(int cylinders, double idle_rpm, double max_rpm, double speed, double load) {
  const double revs = 0.55 * load + 0.45 * saturate(speed);
  EngineSound engine = four_stroke(cylinders, mix(idle_rpm, max_rpm, revs), revs, load);
  engine.lag = 0.35;
  return engine;
}

// Finds the engine's sound for each kind.
struct EngineOf {
  const VehicleParams& params;
  const VehicleState& state;
  const Telemetry& telemetry;

  double throttle() const { return std::abs(state.controls.throttle); }

  EngineSound on_wheels(const WheeledParams& wheeled, int cylinders) const {
    // The pedal that slows a vehicle is the one that reverses it, and a shift cuts the power.
    const auto* own = std::get_if<WheeledState>(&state.kind);
    const bool shifting = own != nullptr && own->powertrain.shift_time_left > 0;
    const bool slowing = state.controls.throttle * telemetry.gear < 0 && telemetry.braking;
    const double load = shifting || slowing ? 0 : throttle();
    if (wheeled.engine) {
      const double max_rpm = wheeled.engine->max_rpm;
      return four_stroke(max_rpm <= kDieselRpm ? 6 : cylinders, telemetry.engine_rpm,
                         telemetry.engine_rpm / max_rpm, load);
    }
    if (!wheeled.motor) return {};
    double tread_speed = 0;
    for (const WheelTelemetry& wheel : telemetry.wheels) {
      tread_speed = std::max(tread_speed, std::abs(wheel.spin) * wheel.radius);
    }
    const double revs = std::min(tread_speed / wheeled.motor->top_speed_mps, 1.5);
    return {.drive = Drive::kElectric,
            .pitch = 1400 * revs,
            .load = load,
            .level = saturate(10 * revs) * mix(0.2, 0.5, load)};
  }

  EngineSound operator()(const WheeledParams& car) const { return on_wheels(car, 4); }
  EngineSound operator()(const MotorcycleParams& bike) const { return on_wheels(bike.wheeled, 2); }

  EngineSound operator()(const TankParams& /*tank*/) const {
    const double load = std::max(throttle(), 0.7 * std::abs(state.controls.steer));
    return governed(8, 600, 2300, std::abs(telemetry.speed) / 15, load);
  }

  EngineSound operator()(const BoatParams& boat) const {
    // A propeller out of the water races.
    const double speed = telemetry.on_water
                             ? std::abs(telemetry.speed) / boat.propeller.pitch_speed_mps
                             : throttle();
    EngineSound engine = params.body.mass_kg >= kShipMass
                             ? governed(6, 350, 1300, speed, throttle())
                             : governed(4, 750, 6000, speed, throttle());
    engine.drive = Drive::kMarine;
    return engine;
  }

  EngineSound operator()(const HovercraftParams& /*hovercraft*/) const {
    const Input& controls = state.controls;
    const double load =
        saturate(throttle() + 0.5 * std::abs(controls.strafe) + 0.3 * std::abs(controls.steer));
    return {.drive = Drive::kFans,
            .cylinders = 5,
            .pitch = mix(95, 260, load),
            .lag = 0.4,
            .load = load,
            .level = mix(0.35, 0.9, load)};
  }

  EngineSound operator()(const HelicopterParams& helicopter) const {
    const double turns =
        telemetry.rotor_speed * kRotorTipSpeed / (2 * kPi * helicopter.rotor.radius_m);  // a second
    const double load = saturate(0.45 + 0.4 * state.controls.rise + 0.25 * throttle());
    return {.drive = Drive::kRotor,
            .cylinders = 2,
            .pitch = 2 * turns,
            .lag = 0.15,
            .load = load,
            .level = telemetry.rotor_speed * mix(0.7, 1, load)};
  }

  template <class Unpowered>
  EngineSound operator()(const Unpowered& /*kind*/) const {
    return {};
  }
};

GroundSound ground_of(const Level& level, const KindParams& kind, const BodyState& body,
                      const Telemetry& telemetry) {
  GroundSound sound;
  if (telemetry.on_water) sound.wash = saturate(length(body.velocity) / (kFullSpeed / 2));
  // These stand on a cushion or on skids.
  if (std::holds_alternative<HovercraftParams>(kind) ||
      std::holds_alternative<HelicopterParams>(kind)) {
    return sound;
  }
  const bool tracked = std::holds_alternative<TankParams>(kind);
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
    if (tracked) {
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
  VehicleSound sound{vehicle.id, vehicle.body.position, vehicle.body.velocity};
  const VehicleParams& params = world.params(vehicle.model);
  sound.engine = std::visit(EngineOf{params, vehicle, telemetry}, params.kind);
  sound.ground = ground_of(world.level(), params.kind, vehicle.body, telemetry);
  return sound;
}

}  // namespace switchback::desktop::audio
