// How a vehicle asks about the ground under it, and the answer. All is in the body's frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/core/inline_vector.h"
#include "common/core/vec.h"
#include "common/vehicle/parts/body.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

// A wheel lowered along the body's up axis until it meets something.
struct WheelProbe {
  Vec3 hard_point;     // the hub at the top of its travel
  Vec2 heading{1, 0};  // the direction of rolling
  double radius = 0;
  double half_width = 0;
  double travel = 0;
  bool is_ray = false;
  bool rides_on_water = false;
  double min_up = -1;         // cosine of the steepest surface that counts as ground
  double sinkage = 0;         // in soft ground, times that ground's softness
  double track_length = 0;    // on the ground, of a track that the wheel runs on
  double track_pressure = 0;  // Pa under that track
};

struct GroundSample {
  int contacts = 0;  // 0 when nothing is in reach, and then the rest means nothing
  std::uint8_t surface = 0;
  bool is_water = false;
  double drop = 0;  // from the hard point to where the hub would rest; negative is past the stop
  Vec3 point;       // of several contacts, their mean by load
  Vec3 normal;
  // The ground's velocity at the point, at the start of the tick and at its end.
  Vec3 velocity;
  Vec3 next_velocity;
  double friction = 0;
  double rolling_resistance = 0;

  Vec3 impulse;  // what the vehicle took from the ground, filled in by its step
};

inline constexpr std::size_t kChassisFloats = 8;  // they come before those of the wheels
inline constexpr std::size_t kMaxFloats = kChassisFloats + kMaxWheels;

using WheelProbes = InlineVector<WheelProbe, kMaxWheels>;
using GroundSamples = InlineVector<GroundSample, kMaxWheels>;

// What lies around a vehicle in one tick.
struct Surroundings {
  WheelProbes probes;
  GroundSamples ground;  // one for each probe
  // How far the water stands above each float's center. Empty when there is none nearby.
  InlineVector<double, kMaxFloats> water_depths;
  std::optional<double> tow_brake;  // on a hitch: how hard the vehicle at the front is braking
  Twist
      joint_motion;  // the change in motion that hitches and arms are expected to make in this tick
  Environment environment;
  bool towed = false;
  bool unmanned = false;  // nobody keeps it upright
  bool touching = false;  // with its chassis, in the last step
};

}  // namespace switchback
