// The order to go to a point. It plans a way, has a `Driver` follow it, and plans again when that
// goes wrong.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/ai/driver.h"
#include "common/ai/navigation/navigation.h"
#include "common/core/error_code.h"

namespace switchback {

struct Destination {
  Vec2 at;
  std::optional<double> height;  // to choose among the decks over `at`; by default the top
  // Meters from `at` to the center of mass, seen from above, that count as there. It is never less
  // than the vehicle's own radius, or twice that afloat.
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
  // Why it failed, in English and as a code.
  std::string failure() const { return failure_.text(); }
  const Reason& failure_reason() const { return failure_; }
  const Destination& destination() const { return destination_; }
  std::span<const Vec2> waypoints() const { return waypoints_; }
  const Driver& driver() const { return driver_; }
  Driver& driver() { return driver_; }

 private:
  void start_planning(const World& world, const VehicleState& vehicle);
  void plan_flight(const World& world, const VehicleState& vehicle);
  void accept_path(const Path& path, const VehicleState& vehicle);
  void start_following(std::vector<Vec2> waypoints);
  bool nears_narrow_spot(double left) const;
  void send_path_to_driver();
  double distance_to_leg(std::size_t leg, Vec2 at) const;
  double distance_left(Vec2 at) const;
  void monitor_progress(const VehicleState& vehicle, double step);
  void fail(Reason reason);

  Navigation* navigation_;
  Driver driver_;
  Destination destination_;
  Stage stage_ = Stage::kPlanning;
  Reason failure_;

  NavAgent agent_;
  double within_ = 0;
  bool needs_plan_ = true;
  bool hovers_ = false;        // over the goal, for want of a place to land
  bool widens_start_ = false;  // the plan may start on any ground nearby
  std::optional<PathSearch> search_;
  std::vector<Vec2> waypoints_;
  std::vector<double> narrow_spots_;
  bool slowed_ = false;
  std::size_t leg_ = 0;  // that starts at this waypoint
  std::uint8_t respawns_ = 0;
  std::vector<Obstacle> blocked_spots_;  // where it was blocked
  int failed_attempts_ = 0;              // since it last came nearer
  int replans_ = 0;
  double min_left_ = 0;          // m of its way
  double left_at_progress_ = 0;  // m of its way that were left when it last came nearer
  double idle_time_ = 0;         // s since then, or since a failed attempt
};

}  // namespace switchback
