#include "common/vehicle/parts/engine.h"

#include "common/core/scalar.h"

namespace switchback {
namespace {

// The limiter closes the throttle over this last share of the engine's range.
constexpr double kLimiterBand = 0.015;
// Defaults typical of road engines: the time in which peak torque alone would take the crankshaft
// from rest to the limiter, and braking as a share of peak torque.
constexpr double kFreeRevTime = 0.6;
constexpr double kBrakingShare = 0.2;
constexpr double kMinRevTime = 0.06;  // s

}  // namespace

Engine build_engine(const EngineParams& params, double efficiency) {
  Engine engine{.idle_speed = from_rpm(params.idle_rpm),
                .max_speed = from_rpm(params.max_rpm),
                .feedback = params.speed_feedback};
  for (const Vec2& point : params.torque_rpm_nm) {
    engine.torque.push_back({from_rpm(point.x), point.y * efficiency});
    engine.peak_torque = std::max(engine.peak_torque, point.y);
  }
  engine.inertia =
      params.inertia_kgm2.value_or(engine.peak_torque * kFreeRevTime / engine.max_speed);
  // A lighter engine would leap between idle and the limiter from one tick to the next.
  engine.inertia = std::max(
      engine.inertia, engine.peak_torque * kMinRevTime / (engine.max_speed - engine.idle_speed));
  engine.braking = params.braking_nm.value_or(kBrakingShare * engine.peak_torque);
  return engine;
}

double engine_torque(const Engine& engine, double speed, double throttle) {
  const double to_limiter = (engine.max_speed - speed) / (engine.max_speed - engine.idle_speed);
  const double open = throttle * saturate(to_limiter * (1 / kLimiterBand));
  return mix(-engine.braking * std::max(0.0, 1 - to_limiter), value_at(engine.torque, speed), open);
}

}  // namespace switchback
