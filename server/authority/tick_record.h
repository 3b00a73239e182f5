// What a tick was given, and figures about a run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/world/command.h"
#include "proto/recording/format.h"

namespace switchback {

// Giving these to the state before a tick, in order, and stepping gives the state after it.
struct TickRecord {
  std::vector<Command> commands;
  std::vector<RecordedInput> inputs;
};

struct AuthorityStatistics {
  std::size_t peak_players = 0;
  std::uint64_t refused = 0;
  std::uint64_t bad_messages = 0;
  std::uint64_t input_packets = 0;
  std::uint64_t missed_inputs = 0;  // ticks of one client whose input came late or never
  std::uint64_t snapshots = 0;
  std::uint64_t full_views = 0;      // snapshots to a client who had as many in view as it may
  std::size_t largest_snapshot = 0;  // bytes
};

}  // namespace switchback
