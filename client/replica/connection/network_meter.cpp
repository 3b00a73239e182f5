#include "client/replica/connection/network_meter.h"

#include <algorithm>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr int kTimingsAveraged = 20;
constexpr double kLossGain = 1.0 / 50;
constexpr Sequence kMaxSequenceGap = 200;
constexpr double kRateWindow = 0.5;  // s

}  // namespace

void NetworkMeter::count_snapshot(const Snapshot& snapshot) {
  ++statistics_.snapshots;
  statistics_.remote_updates += snapshot.updates.size();
  statistics_.remote_update_bits += snapshot.updates.empty() ? 0 : snapshot.update_bits;
  const Sequence sequence = snapshot.header.sequence;
  const Sequence lost = std::min(sequence - last_sequence_.value_or(sequence) - 1, kMaxSequenceGap);
  for (Sequence i = 0; i < lost; ++i) statistics_.loss = mix(statistics_.loss, 1, kLossGain);
  statistics_.loss = mix(statistics_.loss, 0, kLossGain);
  last_sequence_ = sequence;
}

void NetworkMeter::count_timing(double rtt, double slack) {
  statistics_.latest_rtt = rtt;
  statistics_.latest_slack = slack;
  timings_ = std::min(timings_ + 1, kTimingsAveraged);
  statistics_.rtt = mix(statistics_.rtt, rtt, 1.0 / timings_);
  statistics_.slack = mix(statistics_.slack, slack, 1.0 / timings_);
}

void NetworkMeter::count_traffic(const Traffic& traffic, double now) {
  statistics_.bytes_down = traffic.bytes_received;
  statistics_.bytes_up = traffic.bytes_sent;
  if (!window_start_) window_start_ = now;
  const double seconds = now - *window_start_;
  if (seconds < kRateWindow) return;
  const auto update = [&](double& rate, std::uint64_t ReplicaStatistics::* total, double scale) {
    const auto added = static_cast<double>(statistics_.*total - at_window_start_.*total);
    rate = mix(rate, added * scale / seconds, 0.5);
  };
  update(statistics_.kbits_down, &ReplicaStatistics::bytes_down, 0.008);
  update(statistics_.kbits_up, &ReplicaStatistics::bytes_up, 0.008);
  update(statistics_.replay_steps_per_second, &ReplicaStatistics::replay_steps, 1);
  window_start_ = now;
  at_window_start_ = statistics_;
}

}  // namespace switchback
