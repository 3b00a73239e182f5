#include "common/measure/test_drive.h"

#include <cstddef>
#include <memory>

#include "common/core/scalar.h"
#include "common/vehicle/readout.h"

namespace switchback {
namespace {

constexpr double kPlaneSize = 8192;

std::shared_ptr<const Level> plane(double grade) {
  return std::make_shared<const Level>(
      Level{.sleep = false,
            .surfaces = {{"asphalt"}},
            .terrain = plane_grid({kPlaneSize, kPlaneSize}, grade)});
}

}  // namespace

TestDrive::TestDrive(const VehicleParams& params, const Placement& start, double grade)
    : world_(plane(grade)) {
  world_.apply(Spawn{VehicleId{1}, world_.add_model(params), start});
}

void TestDrive::step(Input input) {
  if (needs_upshift()) ++upshifts_;
  input.shift_up = upshifts_;
  world_.set_input(vehicle().id, sanitized(input));
  world_.step();
  if (length(body().position.xy()) > 0.4 * kPlaneSize) {
    // Only runs on the level get this far, and there one place is like another.
    VehicleState moved = vehicle();
    moved.body.position = kUp * body().position.z;
    world_.put(moved);
  }
}

// Just short of the limiter, by the speed of the ground, so that wheelspin does not count.
bool TestDrive::needs_upshift() const {
  const VehicleSpec& spec = world_.spec(vehicle().model);
  const auto& [engine, gearbox, motor] = spec.powertrain;
  if (spec.locomotion != Locomotion::kSteeredWheels || !engine || !gearbox || gearbox->automatic)
    return false;
  const PowertrainState& powertrain = *powertrain_state(vehicle());
  const std::vector<double>& ratios = gearbox->ratios;
  if (powertrain.gear >= std::ssize(ratios) || powertrain.shift_time_left > 0) return false;
  if (powertrain.gear < 1) return true;
  const double ratio = ratios[static_cast<std::size_t>(powertrain.gear - 1)] * gearbox->final_drive;
  return to_rpm(speed() / spec.wheels->tire.radius_m * ratio) > 0.9 * engine->max_rpm;
}

Input TestDrive::pedals_for(double target) {
  const double shortfall = target - speed();
  steady_throttle_ = saturate(steady_throttle_ + 0.2 * shortfall * dt());
  const double pedal = steady_throttle_ + 0.4 * shortfall;
  return {.throttle = static_cast<float>(saturate(pedal)),
          .brake = static_cast<float>(saturate(-0.2 * pedal))};
}

void TestDrive::push(const Vec3& velocity) {
  VehicleState pushed = vehicle();
  pushed.body.velocity += velocity;
  world_.put(pushed);
}

}  // namespace switchback
