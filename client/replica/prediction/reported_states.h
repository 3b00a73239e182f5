// The predictions of the player's vehicle that the server has been told of, by their hashes. A
// snapshot that confirms one leaves the vehicle out.
#pragma once

#include <optional>

#include "common/core/tick_ring.h"
#include "proto/state/snapshot.h"

namespace switchback {

class ReportedStates {
 public:
  explicit ReportedStates(Tick span) : reports_(span) {}

  // The hash to send. Nothing for a tick that no snapshot is expected of.
  std::optional<PredictionHash> report(Tick tick, const VehicleState& state);
  // Puts a confirmed state back in the snapshot. Returns false if it is no longer known, as after a
  // jump of the clock, and then the snapshot is of no use.
  bool complete(Snapshot& snapshot);

 private:
  struct Report {
    PredictionHash hash = 0;
    VehicleState state;
  };

  void note_interval(const SnapshotHeader& header);

  TickRing<Report> reports_;
  SnapshotHeader last_;
  Tick gap_ = 1;       // from one snapshot to the next
  int even_gaps_ = 0;  // in a row that were that long
};

}  // namespace switchback
