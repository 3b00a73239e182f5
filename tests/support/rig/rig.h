// A world with one vehicle under test, and the measurements that scenarios take of it.
#pragma once

#include <functional>

#include "common/sim/world.h"
#include "common/vehicle/vehicle_params.h"
#include "tests/support/rig/scenes.h"

namespace switchback {

inline constexpr double kHundredKmh = 100 / 3.6;

class Rig {
 public:
  static constexpr VehicleId kId{1};

  // Throws if the vehicle or the level has a problem.
  explicit Rig(const VehicleParams& params, Level level = plane_level(),
               const Placement& placement = {}, int tick_rate = kDefaultTickRate);

  // Another vehicle, which keeps its controls.
  VehicleId add(const VehicleParams& params, const Placement& placement);

  const VehicleState& state(VehicleId id = kId) const { return *world.find(id); }
  const BodyState& body(VehicleId id = kId) const { return state(id).body; }
  Vec3 position(VehicleId id = kId) const { return body(id).position; }
  double speed(VehicleId id = kId) const { return length(body(id).velocity); }
  Vec3 up() const { return rotate(body().orientation, kUp); }
  Telemetry telemetry(VehicleId id = kId) const { return world.inspect(state(id)); }
  double time() const { return static_cast<double>(world.tick()) * world.tick_seconds(); }
  // Of every vehicle: motion, height, and a wheeled one's spinning parts and springs, in joules.
  double energy() const;

  void edit(const std::function<void(VehicleState&)>& change, VehicleId id = kId);
  // Lifts the vehicle and turns it about its center, from where it stands.
  void hold(double lift, const Quat& turn = {});

  void step(const Input& input = {});
  // `after_tick` is called after each one.
  void run(double seconds, const Input& input = {}, const std::function<void()>& after_tick = {});
  // Returns the time taken, which is `most_seconds` if `done` never came true.
  double run_until(const Input& input, double most_seconds, const std::function<bool()>& done);
  // Throttle and brake that hold a speed.
  Input cruise(double target_speed, double steer = 0) const;
  // Brakes fully to a stop, and returns the distance.
  double stop();

  World world;
};

}  // namespace switchback
