#include "server/tools/lab/curves.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/parts/wheel.h"
#include "common/vehicle/vehicle_model.h"

namespace switchback {
namespace {

// Adds the points that `point_at` gives from `first` to `last`.
template <class PointAt>
void add_series(std::string& csv, std::string_view names, double first, double last,
                const PointAt& point_at) {
  constexpr int kSteps = 200;
  for (int i = 0; i <= kSteps; ++i) {
    const Vec2 point = point_at(mix(first, last, static_cast<double>(i) / kSteps));
    csv += fmt::format("{},{:.6g},{:.6g}\n", names, point.x, point.y);
  }
}

void add_engine(std::string& csv, const EngineParams& engine, const GearboxParams& gearbox,
                double radius) {
  const auto torque = [&](double rpm) { return value_at(engine.torque_rpm_nm, rpm); };
  const auto over_revs = [&](std::string_view names, const auto& point_at) {
    add_series(csv, names, engine.idle_rpm, engine.max_rpm, point_at);
  };
  over_revs("engine_rpm,torque_nm,torque", [&](double rpm) { return Vec2{rpm, torque(rpm)}; });
  over_revs("engine_rpm,power_kw,power",
            [&](double rpm) { return Vec2{rpm, torque(rpm) * from_rpm(rpm) / 1000}; });
  for (std::size_t i = 0; i < gearbox.ratios.size(); ++i) {
    const double leverage = gearbox.ratios[i] * gearbox.final_drive / radius;
    over_revs(fmt::format("speed_mps,wheel_force_n,gear {}", i + 1), [&](double rpm) {
      return Vec2{from_rpm(rpm) / leverage, torque(rpm) * leverage * gearbox.efficiency};
    });
  }
}

void add_motor(std::string& csv, const MotorParams& motor, double radius) {
  const auto force = [&](double speed) {
    return motor.torque_nm / radius * value_at(motor.power_curve, speed / motor.top_speed_mps);
  };
  add_series(csv, "speed_mps,wheel_force_n,motor", 0, motor.top_speed_mps,
             [&](double speed) { return Vec2{speed, force(speed)}; });
  add_series(csv, "speed_mps,power_kw,power", 0, motor.top_speed_mps,
             [&](double speed) { return Vec2{speed, force(speed) * speed / 1000}; });
}

// Force over load, when slipping in one direction only. The arcade model's depends on the speed.
void add_tire(std::string& csv, const BodyParams& body, const WheelSpec& car) {
  constexpr double kSpeed = 10;
  const auto grip = [](const Tire& tire, Vec2 slip) {
    const Grip at = grip_for(tire, slip * kSpeed, kSpeed, {1, 1});
    return std::min(at.stiffness.x * slip.x * kSpeed, at.limit.x) +
           std::min(at.stiffness.y * slip.y * kSpeed, at.limit.y);
  };
  std::vector<AxleParams> axles = car.axles;
  for (AxleParams& axle : axles) axle.left = axle.right = {};
  const std::vector<Wheel> wheels = build_wheels(body, car.tire, axles);
  const auto add = [&](std::string_view name, const Tire& tire, bool along) {
    if (along) {
      add_series(csv, fmt::format("slip_ratio,longitudinal_grip,{}", name), 0, 1,
                 [&](double slip) { return Vec2{slip, grip(tire, {slip, 0})}; });
    } else {
      add_series(
          csv, fmt::format("slip_angle_deg,lateral_grip,{}", name), 0, 60,
          [&](double angle) { return Vec2{angle, grip(tire, {0, trig::tan(radians(angle))})}; });
    }
  };
  const bool tires_differ =
      car.tire.magic_formula ||
      std::ranges::any_of(axles, [](const AxleParams& axle) { return axle.tire.has_value(); });
  for (const bool along : {true, false}) {
    const bool ends_differ = tires_differ || (!along && car.tire.model == TireModel::kArcade);
    add(ends_differ ? "front" : "tire", wheels.front().tire, along);
    if (ends_differ) add("rear", wheels.back().tire, along);
  }
}

}  // namespace

std::string curves_csv(const VehicleParams& params) {
  std::string csv = "x_name,y_name,series,x,y\n";
  const VehicleSpec spec = VehicleModel(params).spec();
  if (!spec.wheels || spec.locomotion != Locomotion::kSteeredWheels) return csv;
  const auto& [engine, gearbox, motor] = spec.powertrain;
  const double radius = spec.wheels->tire.radius_m;
  if (engine && gearbox) add_engine(csv, *engine, *gearbox, radius);
  if (motor) add_motor(csv, *motor, radius);
  add_tire(csv, params.body, *spec.wheels);
  return csv;
}

}  // namespace switchback
