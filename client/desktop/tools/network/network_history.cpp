#include "client/desktop/tools/network/network_history.h"

#include <algorithm>
#include <utility>

#include "client/replica/correction_rule.h"

namespace switchback::desktop::network {
namespace {

constexpr double kNearRange = 30;     // m
constexpr double kTrafficWindow = 1;  // s
// Loss is found from the gap before a snapshot, so this many seconds with none count as all lost.
constexpr double kOutage = 1.1;

void raise_to(std::optional<double>& largest, double value) {
  largest = std::max(largest.value_or(value), value);
}

}  // namespace

void NetworkHistory::on_tick(const Replica& replica, VehicleId followed) {
  const double tick = replica.world()->tick_seconds();
  const double time = static_cast<double>(replica.tick()) * tick;
  const ReplicaStatistics& statistics = replica.statistics();
  if (!totals_.empty() &&
      (time < totals_.back().time || statistics.bytes_up < totals_.back().statistics.bytes_up)) {
    *this = {};
  }
  if (totals_.empty()) totals_.push_back({time, statistics});
  record_errors(replica, followed);
  if (time - totals_.back().time > std::max(kPeriod - tick / 2, 0.0)) {
    close_sample(replica, followed, time);
  }
}

void NetworkHistory::record_errors(const Replica& replica, VehicleId followed) {
  for (const Reconciliation& update : replica.reconciliations()) {
    if (update.respawned) continue;
    if (update.vehicle == followed) {
      raise_to(open_.error, update.error);
      open_.band = std::max(open_.band, update.band);
      ++counts_[static_cast<std::size_t>(update.band)];
    } else if (update.range < kNearRange) {
      raise_to(open_.near_error, update.error);
    }
  }
}

void NetworkHistory::close_sample(const Replica& replica, VehicleId followed, double time) {
  const ReplicaStatistics& now = replica.statistics();
  const auto rate = [&](const Totals& since, std::uint64_t ReplicaStatistics::* total) {
    return static_cast<double>(now.*total - since.statistics.*total) / (time - since.time);
  };
  const ShownVehicle* vehicle = replica.find(followed);
  NetworkSample& sample = samples_.emplace_back(std::exchange(open_, {}));
  sample.time = time;
  sample.ignore_gap = replica.correction().ignore_distance;
  sample.teleport_gap = teleport_gap(replica.correction(),
                                     vehicle != nullptr ? length(vehicle->state.body.velocity) : 0);
  if (now.snapshots > totals_.back().statistics.snapshots) {
    sample.rtt_ms = 1000 * now.latest_rtt;
    sample.slack_ms = 1000 * now.latest_slack;
  }
  sample.loss_percent = replica.silence() > kOutage ? 100 : 100 * now.loss;
  sample.kbits_down = 0.008 * rate(totals_.front(), &ReplicaStatistics::bytes_down);
  sample.kbits_up = 0.008 * rate(totals_.front(), &ReplicaStatistics::bytes_up);
  sample.replay_steps = rate(totals_.back(), &ReplicaStatistics::replay_steps);

  totals_.push_back({time, now});
  while (totals_.front().time < time - kTrafficWindow) totals_.pop_front();
  while (samples_.front().time < time - kSpan) samples_.pop_front();
}

}  // namespace switchback::desktop::network
