// Shows the captain the way along a route, from one wait point to the next.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "common/level/polyline.h"
#include "server/modes/salvage/radio.h"
#include "server/modes/salvage/tactics/goal_driver.h"

namespace switchback {

// m/s.
inline constexpr double kCrawlSpeed = 3;
inline constexpr double kCruiseSpeed = 9;
inline constexpr double kSprintSpeed = 16;

// For a guide that is this many meters ahead of its captain.
double band_speed(double lead);
// The route's own wait points, or else evenly spaced ones. The last is its end.
std::vector<double> waits_of(const LeadRoute& route);

class RouteGuide {
 public:
  static constexpr double kRetreat = 40;  // m behind the furthest wait point that was passed

  explicit RouteGuide(const LeadRoute& route);

  // Both are for each tick.
  void watch(Vec2 captain, std::optional<RadioLine>& radio_line);
  Input drive(const VehicleState& own, GoalDriver& driver, double step);

  // Whether the captain has come to the route's end.
  bool is_done() const { return next_ == waits_.size(); }
  // The index of the wait point that it makes for.
  std::size_t next_wait() const { return next_; }
  double speed() const { return speed_; }

 private:
  Polyline line_;
  std::vector<double> waits_;
  double ahead_;
  bool speed_bands_;
  std::size_t next_ = 0;
  bool has_spoken_ = false;  // since it set off or turned back
  double captain_along_ = 0;
  double speed_ = kCruiseSpeed;
};

}  // namespace switchback
