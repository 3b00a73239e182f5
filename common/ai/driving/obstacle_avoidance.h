// A probe from each corner of the vehicle, and the swerve around what they touch.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "common/ai/driving/situation.h"
#include "common/core/position.h"

namespace switchback {

// The vehicles that probes notice. They always notice walls.
enum class ProbeFilter : std::uint8_t { kWallsOnly, kStoppedVehicles, kAllVehicles };

class ObstacleAvoidance {
 public:
  explicit ObstacleAvoidance(double angle) : spread_(std::tan(angle)) {}

  // Casts the probes, and returns the aim turned aside and slowed for what is ahead.
  SteeringTarget avoid(const Situation& now, SteeringTarget aim, ProbeFilter filter);

  const std::array<ObstacleProbe, 4>& probes() const { return probes_; }
  // Meters from each end to what it would run into.
  double room_ahead() const { return ahead_.room; }
  double room_behind() const { return behind_.room; }
  // Radians to the left by which it is turning away from its aim.
  double swerve_angle() const { return swerve_angle_; }
  // From -1 to 1: the steering that takes the tail away from what is behind.
  double rear_push() const;

 private:
  // What the pair of probes at one end hits.
  struct ProbeHits {
    double range = 0;
    std::array<std::optional<double>, 2> hits;  // in meters; left first, as the probes point
    double room = kMaxLevelSize;
    double obstacle_speed = 0;  // of what limits the room, away from us

    double nearness(std::size_t side) const { return 1 - hits[side].value_or(range) / range; }
  };

  // Points along the middle of the way that a pair of probes takes, from the vehicle's end on.
  using Centerline = std::array<Position, std::tuple_size_v<decltype(ObstacleProbe::points)>>;

  static Centerline along_arc(Vec2 start, Vec2 heading, double curvature, double range);
  Centerline way_ahead(const Situation& now, const SteeringTarget& aim, double range) const;
  ProbeHits cast_probes(const Situation& now, double direction, const Centerline& centerline,
                        ProbeFilter filter);

  void choose_side(const Situation& now, Vec2 way, double range);
  double update_swerve(const Situation& now, Vec2 way, double range);

  double spread_;  // meters outward for each meter of length
  std::array<ObstacleProbe, 4> probes_;
  std::vector<const ObservedVehicle*> near_;  // within this tick
  ProbeHits ahead_;
  ProbeHits behind_;
  double swerve_angle_ = 0;
  double side_ = 0;  // by which it is passing something: 1 is left, and 0 is undecided
  double clear_time_ = 0;
};

}  // namespace switchback
