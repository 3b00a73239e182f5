// Keeps its place on a line, and aims at a point farther along it.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "common/ai/driving/situation.h"
#include "common/ai/driving/speed_plan.h"
#include "common/ai/driving_line.h"

namespace switchback {

class LineFollower {
 public:
  // With no place to start at, it joins where the line is nearest.
  explicit LineFollower(std::shared_ptr<const DrivingLine> line, std::optional<double> start = {})
      : line_(std::move(line)), along_(start.value_or(0)), joined_(start.has_value()) {}

  // Call it first in each tick.
  void locate(const Situation& now);
  // For a lane that many meters left of the line, as far as the road allows.
  SteeringTarget aim(const Situation& now, double lane, double grip_share);

  // Whether the line has heights, and is on another floor where it comes to a vehicle.
  bool passes_over_or_under(const Situation& now, const VehicleState& other) const;

  const DrivingLine& line() const { return *line_; }
  double along() const { return along_; }    // it counts on from lap to lap
  bool strayed() const { return strayed_; }  // well off the road

 private:
  double look_ahead(const Situation& now) const;

  std::shared_ptr<const DrivingLine> line_;
  double along_;
  bool joined_;
  bool strayed_ = false;
  std::optional<std::uint8_t> respawns_;
  double target_ = 0;     // how far along the look-ahead point is
  double search_in_ = 0;  // s
  SpeedPlan plan_;
  double plan_in_ = 0;  // s
};

// The lane nearest to this one in which a vehicle is on the road.
double lane_on_road(const LinePoint& point, const VehicleSpec& spec, double lane);

}  // namespace switchback
