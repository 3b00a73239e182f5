// Turns what happens on a connection into smoothed figures.
#pragma once

#include <optional>

#include "client/replica/view.h"
#include "common/net/transport.h"
#include "proto/state/snapshot.h"

namespace switchback {

class NetworkMeter {
 public:
  explicit NetworkMeter(ReplicaStatistics& statistics) : statistics_(statistics) {}

  void count_snapshot(const Snapshot& snapshot);
  // In seconds.
  void count_timing(double rtt, double slack);
  void count_traffic(const Traffic& traffic, double now);

 private:
  ReplicaStatistics& statistics_;
  std::optional<Sequence> last_sequence_;
  int timings_ = 0;
  std::optional<double> window_start_;
  ReplicaStatistics at_window_start_;
};

}  // namespace switchback
