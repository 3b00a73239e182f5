#include "server/ops/monitor.h"

#include <fmt/core.h>

#include <algorithm>

namespace switchback {

void Distribution::add(double value) {
  ++counts.at(static_cast<std::size_t>(std::ranges::lower_bound(bounds, value) - bounds.begin()));
  sum += value;
}

void Monitor::note_tick(const Readings& readings, double now) {
  // If they are being read, the next tick's will do.
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) readings_ = readings;
  last_tick_ = now;
  started_ = true;
}

std::optional<std::string> Monitor::ailment(double now) const {
  if (stopping_) return "stopping";
  if (!started_) return "starting";
  const double silence = now - last_tick_;
  if (silence <= kLongestStall) return std::nullopt;
  return fmt::format("stalled: no tick for {:.1f} s", silence);
}

Readings Monitor::readings() const {
  const std::scoped_lock lock(mutex_);
  return readings_;
}

}  // namespace switchback
