// A route with its checkpoints, measured along its length. A station is meters along it from the
// start line; on a closed route stations go on past a lap and below zero.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "common/level/level.h"
#include "common/level/route_floor.h"

namespace switchback {

struct TrackPoint {
  double station = 0;
  Vec2 at;
  Vec2 direction{1, 0};
  double width = 0;
  std::optional<double> height;

  Position beside(double to_left) const {
    return on_floor(at + Vec2{-direction.y, direction.x} * to_left, height);
  }
  double heading() const;  // radians
};

// A checkpoint, with the station at which the route meets it.
struct Gate {
  Vec2 at;
  Vec2 direction;
  double width = 0;
  double station = 0;

  // The share of the way at which a move crosses it forward, if it does.
  std::optional<double> crossing(Vec2 from, Vec2 to) const;
};

class Racetrack {
 public:
  // With no checkpoints, stations count from the route's first point.
  explicit Racetrack(const Route& route, std::span<const Checkpoint> checkpoints = {});

  bool closed() const { return closed_; }
  // Of the whole route.
  double length() const { return distances_.back(); }
  // In the order of a lap. On a closed route the start line comes again at the end.
  const std::vector<Gate>& gates() const { return gates_; }
  // The first checkpoint that the route does not pass through in its turn, if any.
  std::optional<std::size_t> stray_checkpoint() const { return stray_; }

  // Beyond its ends an open route runs straight on.
  TrackPoint point_at(double station) const;
  // Among the stations from `first` to `last`, which tell apart the branches of a crossing.
  TrackPoint nearest(Vec2 at, double first, double last) const;

 private:
  // Legs go on counting round a closed route, as stations do.
  std::ptrdiff_t leg_at(double station) const;
  TrackPoint on_leg(std::ptrdiff_t leg, double meters) const;
  double leg_length(std::ptrdiff_t leg) const;
  std::optional<double> station_of_passing(const Gate& gate, double first, double last,
                                           bool soonest) const;
  void add_gate(const Checkpoint& checkpoint);

  bool closed_;
  // No two neighbors are the same, and a closed route ends with its first again.
  std::vector<Vec2> points_;
  std::vector<double> widths_;
  std::vector<std::optional<double>> heights_;
  std::vector<double> distances_;  // from the first point
  double origin_ = 0;              // the start line's distance
  std::vector<Gate> gates_;
  std::optional<std::size_t> stray_;
};

}  // namespace switchback
