// A lap of a time trial as plain data: what simulates it again, and what draws its ghost.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/core/bytes.h"
#include "common/vehicle/vehicle_state.h"
#include "common/world/command.h"

namespace switchback {

struct TrialLap {
  // A tick with changes, or with another input than the one before.
  struct Step {
    Tick tick = 0;
    std::vector<Change> changes;
    Input input;

    bool operator==(const Step&) const = default;
    void serialize(auto& ar) {
      ar(field("tick", tick), field("changes", changes), field("input", input));
    }
  };
  struct Sample {
    Vec3 position;
    Vec3 angles;         // roll, pitch and yaw, in degrees
    double station = 0;  // the farthest so far

    bool operator==(const Sample&) const = default;
    void serialize(auto& ar) {
      ar(field("position_m", position), field("angles_deg", angles), field("station_m", station));
    }
  };

  std::string driver;
  std::vector<std::int64_t> splits;  // see `LapJudge`

  int physics_version = 0;
  int tick_rate = kDefaultTickRate;
  Tick first_tick = 0;  // the last before the start line
  Tick last_tick = 0;   // the first after the finish line
  VehicleState start;   // at the first tick, and of model 0
  std::vector<Step> steps;

  double lead = 0;           // s from the first tick to the start line
  double interval = 1;       // s
  std::vector<Sample> path;  // one each interval, from the first tick to past the finish line

  std::int64_t milliseconds() const { return splits.back(); }
  // From the start line until it first came to a station.
  double seconds_to(double station) const;

  bool operator==(const TrialLap&) const = default;
  void serialize(auto& ar) {
    constexpr Rule kTick = within(0, 1e15);
    ar(field("driver", driver), field("splits_ms", splits, within(0, 1e9)),
       field("physics_version", physics_version),
       field("tick_rate", tick_rate, within(kMinTickRate, kMaxTickRate)),
       field("first_tick", first_tick, kTick), field("last_tick", last_tick, kTick),
       field("start", start), field("steps", steps, any().at_most(1 << 20)),
       field("lead_s", lead, within(0, 1)), field("interval_s", interval, within(0.01, 1)),
       field("path", path, any().at_most(1 << 16)));
  }
};

Bytes pack_lap(const TrialLap& lap);
// Throws InputError if the bytes are damaged, or of a newer version.
TrialLap unpack_lap(ByteView blob);

// As in 1:07.250.
std::string lap_time_text(std::int64_t milliseconds);

}  // namespace switchback
