// The order to go to a point. It plans a way, has a `Driver` follow it, and plans again when that
// goes wrong.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/ai/driver.h"
#include "common/ai/navigation/navigation.h"

namespace switchback {

struct Destination {
  Vec2 at;
  std::optional<double> height;  // to choose among the decks over `at`; by default the top
  // Meters from `at` to the center of mass, seen from above, that count as there. It is never less
  // than the vehicle's own radius, or twice that for a boat.
  double within = 3;
  double stop_short = 0;  // m from `at`, at which it aims to stop; less than `within`
  double top_speed = 15;  // m/s
};

class GoTo {
 public:
  enum class Stage : std::uint8_t {
    kPlanning,
    kUnderWay,
    kArrived,  // and at rest
    kFailed,   // it has given up, and holds still
  };

  // The navigation must outlive it.
  GoTo(Navigation& navigation, Driver driver, const Destination& destination);

  // It keeps to its old way until it has found the new one.
  void redirect(const Destination& destination);
  // It stops where it is, and counts as having arrived.
  void halt();
  // Once a tick.
  Input drive(const World& world, VehicleId own);

  Stage stage() const { return stage_; }
  // Why it failed, in words for a user.
  const std::string& failure() const { return failure_; }
  const Destination& destination() const { return destination_; }
  std::span<const Vec2> waypoints() const { return waypoints_; }
  const Driver& driver() const { return driver_; }
  Driver& driver() { return driver_; }

 private:
  void start_planning(const World& world, const VehicleState& vehicle);
  void take_off(const World& world, const VehicleState& vehicle);
  void take_plan(const Path& path, const VehicleState& vehicle);
  void set_off(std::vector<Vec2> waypoints);
  bool nears_narrows(double left) const;
  void instruct_driver();
  double off_leg(std::size_t leg, Vec2 at) const;
  double way_left(Vec2 at) const;
  void watch(const VehicleState& vehicle, double step);
  void fail(std::string reason);

  Navigation* navigation_;
  Driver driver_;
  Destination destination_;
  Stage stage_ = Stage::kPlanning;
  std::string failure_;

  Mobility mobility_;
  double within_ = 0;
  bool needs_plan_ = true;
  bool hovers_ = false;      // over the goal, for want of a place to land
  bool scrambling_ = false;  // the plan may start on any ground nearby
  std::optional<PathSearch> search_;
  std::vector<Vec2> waypoints_;
  std::vector<double> narrows_;
  bool careful_ = false;
  std::size_t leg_ = 0;  // that starts at this waypoint
  std::uint8_t respawns_ = 0;
  std::vector<Obstacle> snags_;  // where it was blocked
  int setbacks_ = 0;             // since it last came nearer
  int replans_ = 0;
  double least_left_ = 0;  // m of its way
  double mark_ = 0;        // m of its way that were left when it last came nearer
  double idle_time_ = 0;   // s since then, or since a setback
};

}  // namespace switchback
