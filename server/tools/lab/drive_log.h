// The CSV that `drive` writes: a row for each tick, with all of a vehicle's telemetry.
#pragma once

#include <optional>
#include <string>

#include "common/sim/world.h"

namespace switchback {

// The last columns, when an AI drives.
struct AiColumns {
  int laps = 0;
  int resets = 0;
};

enum class LogLine : std::uint8_t { kHeader, kRow };

// It ends in a newline.
std::string log_line(LogLine kind, const World& world, const VehicleState& vehicle,
                     std::optional<AiColumns> ai);

}  // namespace switchback
