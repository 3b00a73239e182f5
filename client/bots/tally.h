// What all the bots of a process have seen, for `--report` and `--trace`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "client/replica/replica.h"
#include "common/core/histogram.h"
#include "common/core/report_file.h"
#include "common/net/transport.h"

namespace switchback {

struct Tally {
  // Of bots.
  int connected = 0;  // that have driven
  int failed = 0;     // that could not join, at first or when they came back
  int dropped = 0;
  std::uint64_t joins = 0;

  CorrectionCounts corrections;
  Histogram own_error;
  Histogram near_error;
  // Summed over the bots, while they played.
  std::uint64_t ticks = 0;
  double speeds = 0;
  double seconds = 0;
  double bytes_down = 0;
  double bytes_up = 0;

  std::optional<ReportFile> trace;

  void start_trace(const std::string& path);
  // After each tick of a replica. `is_new` is false if its clock has gone back over this tick.
  void add_tick(const Replica& replica, bool is_new);
  // Once, as a connection ends, with its traffic from when play began and from now.
  void add_visit(const Replica& replica, double duration, const Traffic& from, const Traffic& to);
  std::string to_json() const;
};

}  // namespace switchback
