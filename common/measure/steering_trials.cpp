// The trials at a steady speed, after ISO 4138 and ISO 7401. Both turn left.
#include <algorithm>
#include <cmath>
#include <vector>

#include "common/core/scalar.h"
#include "common/measure/test_drive.h"
#include "common/measure/trials.h"
#include "common/vehicle/vehicle_model.h"

namespace switchback {
namespace {

constexpr double kSteeringTrialSpeed = 80 / 3.6;
constexpr double kStepLateral = 0.4;       // g
constexpr double kSteeringStepTime = 0.1;  // s

struct SteadyTurn {
  double steer = 0;       // the input that holds it
  double lateral = 0;     // g
  double understeer = 0;  // degrees at the road wheels, beyond what the wheelbase needs
  double roll = 0;        // degrees
};

void steer_for_a_tick(TestDrive& drive, double speed, double steer) {
  Input input = drive.pedals_for(speed);
  input.steer = static_cast<float>(steer);
  input.aids_off = {.steering = true, .stability_control = true};
  drive.step(input);
}

SteadyTurn hold_turn(const VehicleParams& params, double speed, double lateral,
                     double lock_curvature) {
  constexpr double kTime = 30;  // s
  TestDrive drive(params, {.speed = speed});
  const double curvature = lateral * kGravity / square(speed);
  double steer = 0;
  while (drive.time() < kTime) {
    steer = clamp_abs(
        steer - (curvature - drive.body().angular_velocity.z / speed) / lock_curvature * drive.dt(),
        1);
    steer_for_a_tick(drive, speed, steer);
  }
  const VehicleSpec spec = VehicleModel(params).spec();
  const BodyState& body = drive.body();
  const double yaw_rate = body.angular_velocity.z;
  const double needed = std::atan(spec.wheelbase * yaw_rate / drive.speed());
  return {steer, yaw_rate * length(body.velocity) / kGravity,
          degrees(std::abs(steer) * spec.max_steer - needed),
          degrees(std::asin(basis_of(body.orientation).left.z))};
}

void step_steering(const VehicleParams& params, double speed, double steer, Measurements& all) {
  constexpr double kLeadIn = 20;  // s
  constexpr double kTime = 5;
  TestDrive drive(params, {.speed = speed});
  while (drive.time() < kLeadIn) steer_for_a_tick(drive, speed, 0);
  std::vector<double> rates{0};  // after each tick
  for (int tick = 0; tick * drive.dt() < kTime; ++tick) {
    const double time = (tick + 0.5) * drive.dt();
    steer_for_a_tick(drive, speed, steer * saturate(time / kSteeringStepTime));
    rates.push_back(drive.body().angular_velocity.z);
  }
  const double level = 0.9 * rates.back();
  const auto after = std::ranges::find_if(rates, [&](double rate) { return rate > level; });
  if (level <= 0 || drive.overturned()) return;
  const double ticks =
      static_cast<double>(after - rates.begin()) - (*after - level) / (*after - after[-1]);
  all.yaw_response_time = {ticks * drive.dt() - kSteeringStepTime / 2};
  all.yaw_overshoot = {100 * (std::ranges::max(rates) / rates.back() - 1)};
}

}  // namespace

void measure_steering(const VehicleParams& params, double lock_curvature, Measurements& all) {
  const bool is_car = VehicleModel(params).spec().locomotion == Locomotion::kSteeredWheels;
  all.understeer_gradient = all.roll_gradient = all.yaw_response_time = all.yaw_overshoot =
      !all.skidpad.value ? all.skidpad
                         : Measurement::none(is_car ? "it cannot hold a steady turn at speed"
                                                    : "only for cars and trucks");
  if (!is_car || !all.skidpad.value || !all.top_speed.value) return;
  const double speed = std::min(kSteeringTrialSpeed, 0.7 * *all.top_speed.value);
  const double most = std::min(kStepLateral, 0.6 * *all.skidpad.value);
  // The gradients are those of gentle turns, in which tires are still linear.
  const SteadyTurn gentle = hold_turn(params, speed, most / 10, lock_curvature);
  const SteadyTurn firm = hold_turn(params, speed, most / 4, lock_curvature);
  const SteadyTurn stepped = hold_turn(params, speed, most, lock_curvature);
  if (std::abs(stepped.lateral - most) > most / 10 || firm.lateral - gentle.lateral < most / 10)
    return;
  all.understeer_gradient = {(firm.understeer - gentle.understeer) /
                             (firm.lateral - gentle.lateral)};
  all.roll_gradient = {(firm.roll - gentle.roll) / (firm.lateral - gentle.lateral)};
  step_steering(params, speed, stepped.steer, all);
}

}  // namespace switchback
