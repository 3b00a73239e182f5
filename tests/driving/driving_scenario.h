// Drivers and their vehicles in one world, and the levels that they drive on.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/ai/atlas.h"
#include "common/ai/driver.h"
#include "common/core/scalar.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::driving_test {

Level plain(double friction = 1);
// A box of this length and width, from `base` to 2 m above it.
void add_block(Level& level, Vec2 center, Vec2 size, double base = 0);

// A plain with the route on it.
Level level_with(const Route& route, double friction = 1);
// From rows of x, y, right width and left width.
Route read_track(const std::string& path);
Route mirrored(Route route);
Route reversed(Route route);
// Straights of seeded lengths, joined by hairpins of this radius.
Route hairpins(double radius, double width, std::uint64_t seed);

// The flying lap of a point with the vehicle's grip, peak power and drag, on the route's own
// points.
double point_mass_lap(const Route& route, const VehicleParams& params, double friction);

struct DrivenVehicle {
  VehicleId id;
  Driver driver;
  // Measured against the level's first route.
  double traveled = 0;
  double worst_excursion = -1e9;  // m by which its center has been beyond the road's edge
  std::vector<double> lap_ends;   // s
  std::size_t segment = 0;
  double station = 0;
};

class DrivingScenario {
 public:
  explicit DrivingScenario(Level level, int tick_rate = kDefaultTickRate);

  // With no driver.
  VehicleId park(const VehicleParams& params, const Placement& placement);
  DrivenVehicle& enter(const VehicleParams& params, const Placement& placement = {},
                       const DriverSettings& settings = {});
  // On the first route, `back` meters before its start, with the order to race.
  DrivenVehicle& enter_on_line(const VehicleParams& params, double back = 0, double left = 0,
                               double pace = 1);

  // Whether `done` came true in time. It is asked after each tick.
  bool run(double seconds, const std::function<bool()>& done = [] { return false; });
  bool run_to_arrival(const DrivenVehicle& driven, double seconds);

  double time() const { return static_cast<double>(world.tick()) * world.tick_seconds(); }
  const VehicleState& state(const DrivenVehicle& driven) const { return *world.find(driven.id); }
  Vec2 place(const DrivenVehicle& driven) const { return state(driven).body.position.xy(); }
  double speed(const DrivenVehicle& driven) const { return state(driven).body.forward_speed(); }

  World world;
  std::shared_ptr<const Atlas> atlas;
  std::deque<DrivenVehicle> driven_vehicles;
  int resets = 0;
  int collisions = 0;

 private:
  void measure(DrivenVehicle& driven, std::size_t segments) const;

  std::vector<double> stations_;  // of the first route's points, and of its end
};

}  // namespace switchback::driving_test
