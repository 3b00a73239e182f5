#include "tests/support/rig/rig.h"

#include <cmath>
#include <memory>
#include <stdexcept>
#include <utility>

#include "common/core/scalar.h"
#include "common/vehicle/parts/body.h"
#include "common/vehicle/parts/engine.h"
#include "common/vehicle/parts/wheel.h"

namespace switchback {
namespace {

template <class Content>
Content checked(Content content) {
  for (const Problem& problem : find_problems(content)) {
    throw std::invalid_argument(problem.key + ": " + problem.reason);
  }
  return content;
}

double body_energy(const BodyParams& params, const BodyState& state) {
  const BodyModel body = build_body(params);
  const Vec3 spin = rotate(inverse(state.orientation), state.angular_velocity);
  return body.mass * (length_squared(state.velocity) / 2 + kGravity * state.position.z) +
         dot(spin, component_product(body.inertia, spin)) / 2;
}

double parts_energy(const VehicleParams& params, const VehicleState& vehicle,
                    const Telemetry& telemetry) {
  if (!std::holds_alternative<WheeledParams>(params.kind)) return 0;
  const auto& own = std::get<WheeledParams>(params.kind);
  const auto& state = std::get<WheeledState>(vehicle.kind);
  double sum = 0;
  const std::vector<Wheel> wheels = build_wheels(params.body, own.tire, own.axles);
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    const Suspension& suspension = wheels[i].suspension;
    // A bar may hold a wheel higher than the ground does.
    const double lift = suspension.anti_roll / (suspension.spring + suspension.anti_roll);
    const double own_ground = telemetry.wheels[i].compression;
    const double other_ground = telemetry.wheels[wheels[i].other].compression;
    const double compression = std::max(own_ground, lift * other_ground);
    const double twist = compression - std::max(other_ground, lift * own_ground);
    sum += wheels[i].inertia * square(state.wheels[i].spin) / 2 +
           suspension.spring * square(compression) / 2 + suspension.anti_roll * square(twist) / 4;
  }
  if (own.engine) {
    sum += build_engine(*own.engine, 1).inertia * square(state.powertrain.engine_speed) / 2;
  }
  return sum;
}

}  // namespace

Rig::Rig(const VehicleParams& params, Level level, const Placement& placement, int tick_rate)
    : world(std::make_shared<const Level>(checked(std::move(level))), tick_rate) {
  add(params, placement);
}

VehicleId Rig::add(const VehicleParams& params, const Placement& placement) {
  const ModelId model = world.add_model(checked(params));
  const auto id = static_cast<VehicleId>(world.model_count());
  world.apply(Spawn{id, model, placement});
  return id;
}

double Rig::energy() const {
  double sum = 0;
  for (const VehicleState& vehicle : world.state().vehicles) {
    const VehicleParams& params = world.params(vehicle.model);
    sum += body_energy(params.body, vehicle.body) +
           parts_energy(params, vehicle, world.inspect(vehicle));
  }
  return sum;
}

void Rig::edit(const std::function<void(VehicleState&)>& change, VehicleId id) {
  VehicleState vehicle = state(id);
  change(vehicle);
  world.put(vehicle);
}

void Rig::hold(double lift, const Quat& turn) {
  edit([&](VehicleState& vehicle) {
    vehicle.body.position.z += lift;
    vehicle.body.orientation = turn * vehicle.body.orientation;
  });
}

void Rig::step(const Input& input) {
  world.set_input(kId, input);
  world.step();
}

void Rig::run(double seconds, const Input& input, const std::function<void()>& after_tick) {
  for (auto left = std::lround(seconds * world.tick_rate()); left > 0; --left) {
    step(input);
    if (after_tick) after_tick();
  }
}

double Rig::run_until(const Input& input, double most_seconds, const std::function<bool()>& done) {
  const double start = time();
  while (!done() && time() - start < most_seconds) step(input);
  return time() - start;
}

Input Rig::cruise(double target_speed, double steer) const {
  const double short_by = target_speed - body().forward_speed();
  return {.throttle = static_cast<float>(saturate(short_by)),
          .brake = static_cast<float>(saturate(-short_by - 0.3)),
          .steer = static_cast<float>(steer)};
}

double Rig::stop() {
  const Vec3 start = position();
  const Vec3 course = normalized(body().velocity);
  run_until({.brake = 1}, 60, [&] { return dot(body().velocity, course) <= 0; });
  return length((position() - start).xy());
}

}  // namespace switchback
