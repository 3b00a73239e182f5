// Overtaking on a line: the lane that gets past others, and the speed that keeps off their tails.
#pragma once

#include <optional>
#include <vector>

#include "common/ai/driving/line_follower.h"

namespace switchback {

class OvertakePlanner {
 public:
  // Call it once a tick, after the follower has found its place.
  void update(const Situation& now, const LineFollower& follower);

  double lane() const { return lane_.value_or(0); }  // m left of the line
  double top_speed() const { return top_speed_; }

 private:
  // Another vehicle, placed by the line.
  struct Neighbor {
    double gap = 0;          // from our nose to its tail
    double lane = 0;         // of its middle
    double half_widths = 0;  // between the two middles, when the sides touch
    double speed = 0;
    bool alongside = false;
  };

  void find_neighbors(const Situation& now, const LineFollower& follower);
  double best_lane(const Situation& now, const LinePoint& ahead, double own_lane) const;

  std::vector<Neighbor> neighbors_;
  std::optional<double> lane_;
  double top_speed_ = kMaxSpeed;
};

}  // namespace switchback
