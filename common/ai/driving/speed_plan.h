// The highest speed at each place ahead from which every bend after it can still be taken.
#pragma once

#include <vector>

#include "common/ai/driving/situation.h"
#include "common/ai/driving_line.h"

namespace switchback {

class SpeedPlan {
 public:
  // Plans from `along` to beyond where the vehicle could stop, with this share of its grip.
  void update(const Situation& now, const DrivingLine& line, double along, double grip_share);
  double speed_at(double along) const;

 private:
  struct Station {
    Vec2 at;
    double curvature = 0;
    GroundInfo ground;
    double speed_squared = 0;
  };

  void sample_line(const Situation& now, const DrivingLine& line, double along, double grip_share);

  std::vector<Station> stations_;
  std::vector<Station> last_stations_;
  double start_ = 0;
  double spacing_ = 1;
};

}  // namespace switchback
