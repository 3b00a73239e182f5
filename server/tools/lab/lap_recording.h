// A stored lap as a recording, which claims the lap's time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "proto/values/value_changes.h"
#include "server/modes/trial_lap.h"

namespace switchback {

// A value of the world at the recording's first tick, which is the last before the start line.
struct LapClaim {
  static constexpr std::string_view kName = "timed_lap";
  static constexpr Audience kAudience = Audience::kNobody;

  VehicleId vehicle = kNoVehicle;
  std::int64_t milliseconds = 0;

  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("time_ms", milliseconds, within(0, 1e9)));
  }
};

// Simulates the lap from its inputs. Throws InputError if this build cannot, and std::runtime_error
// if the file cannot be written. An earlier file at the path is kept, under a numbered name.
void write_lap_recording(const std::string& path, const TrialLap& lap, ByteView level_blob,
                         ByteView vehicle_blob);

}  // namespace switchback
