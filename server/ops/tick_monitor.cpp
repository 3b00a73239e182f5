#include "server/ops/tick_monitor.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/core/assert.h"

namespace switchback {

void BucketHistogram::add(double value) {
  SB_ASSERT(bounds.size() < counts.size());
  ++counts[static_cast<std::size_t>(std::ranges::lower_bound(bounds, value) - bounds.begin())];
  sum += value;
}

void TickMonitor::record_tick(const ServerMetrics& metrics, double now) {
  // If they are being read, the next tick's will do.
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) metrics_ = metrics;
  last_tick_ = now;
  started_ = true;
}

std::optional<std::string> TickMonitor::health_problem(double now) const {
  if (stopping_) return "stopping";
  if (!started_) return "starting";
  const double gap = now - last_tick_;
  if (gap <= kMaxTickGap) return std::nullopt;
  return fmt::format("stalled: no tick for {:.1f} s", gap);
}

ServerMetrics TickMonitor::metrics() const {
  const std::scoped_lock lock(mutex_);
  return metrics_;
}

}  // namespace switchback
