#include "client/replica/prediction/reported_states.h"

#include <algorithm>

namespace switchback {

constexpr int kGapsToTrust = 20;

std::optional<PredictionHash> ReportedStates::report(Tick tick, const VehicleState& state) {
  if (even_gaps_ == kGapsToTrust && (tick - last_.tick) % gap_ != 0) return std::nullopt;
  Report& report = reports_.put(tick);
  report = {prediction_hash(state, tick), state};
  return report.hash;
}

bool ReportedStates::complete(Snapshot& snapshot) {
  const SnapshotHeader& header = snapshot.header;
  note_interval(header);
  if (!header.confirmed) return true;
  const Report* report = reports_.find(header.tick);
  if (report == nullptr || report->hash != header.confirmed) return false;
  snapshot.exact.vehicles.insert(snapshot.exact.vehicles.begin(), report->state);
  return true;
}

// Where the snapshot rate does not divide the tick rate, the gaps differ and any tick may have one.
void ReportedStates::note_interval(const SnapshotHeader& header) {
  const Sequence snapshots = header.sequence - last_.sequence;
  const Tick ticks = header.tick - last_.tick;
  last_ = header;
  if (snapshots <= 0) return;
  if (ticks != gap_ * snapshots) {
    gap_ = std::max<Tick>(ticks / snapshots, 1);
    even_gaps_ = 0;
  }
  even_gaps_ = std::min(even_gaps_ + 1, kGapsToTrust);
}

}  // namespace switchback
