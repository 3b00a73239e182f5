#include "server/authority/snapshot_rate_controller.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/core/assert.h"
#include "common/platform/log.h"

namespace switchback {

constexpr std::array kShares{1.0, 0.75, 0.5, 0.35, 0.25};  // of the full rate, at each step
// A load is the share of a tick's interval that the tick takes.
constexpr double kHighLoad = 0.95;
constexpr double kSnapshotShare = 0.6;  // of a load, at most
// One long tick, as when a level's cache is written, is no reason to slow down.
constexpr double kMaxLoadOfOneTick = 4;
constexpr int kMinRaiseDelay = 2;   // s
constexpr int kMaxRaiseDelay = 32;  // s

SnapshotRateController::SnapshotRateController(int tick_rate, int snapshot_rate)
    : tick_rate_(tick_rate),
      full_rate_(snapshot_rate),
      raise_delay_(kMinRaiseDelay),
      since_raised_(kMaxRaiseDelay),
      overload_{.lowest_snapshot_rate = snapshot_rate} {
  SB_ASSERT(tick_rate > 0 && snapshot_rate > 0);
}

int SnapshotRateController::snapshot_rate() const {
  const double share = kShares[static_cast<std::size_t>(step_)];
  return std::max(1, static_cast<int>(std::lround(full_rate_ * share)));
}

void SnapshotRateController::add_tick(double seconds) {
  if (step_ > 0) ++overload_.ticks;
  const double share = std::min(seconds * tick_rate_, kMaxLoadOfOneTick);
  ++ticks_;
  busy_ += share;
  elapsed_ += std::max(share, 1.0);
  if (elapsed_ < tick_rate_) return;

  const double load = busy_ / ticks_;
  ticks_ = 0;
  busy_ = elapsed_ = 0;
  since_raised_ = std::min(since_raised_ + 1, kMaxRaiseDelay);
  low_load_time_ = would_fit_a_step_up(load) ? std::min(low_load_time_ + 1, kMaxRaiseDelay) : 0;
  if (load > kHighLoad) {
    lower(load);
  } else if (low_load_time_ >= raise_delay_) {
    raise();
  } else if (step_ == 0 && since_raised_ == kMaxRaiseDelay) {
    raise_delay_ = kMinRaiseDelay;
  }
}

bool SnapshotRateController::would_fit_a_step_up(double load) const {
  const auto step = static_cast<std::size_t>(step_);
  return step > 0 &&
         load * (1 + kSnapshotShare * (kShares[step - 1] / kShares[step] - 1)) < kHighLoad;
}

void SnapshotRateController::lower(double load) {
  if (step_ + 1 == std::ssize(kShares)) {
    if (!at_floor_)
      log::warning("still overloaded at the lowest snapshot rate; ticks may run late");
    at_floor_ = true;
    return;
  }
  // The last rise was a mistake, so the next waits longer.
  if (since_raised_ <= kMinRaiseDelay) raise_delay_ = std::min(2 * raise_delay_, kMaxRaiseDelay);
  since_raised_ = kMaxRaiseDelay - 1;
  if (step_++ == 0) ++overload_.episodes;
  overload_.lowest_snapshot_rate = std::min(overload_.lowest_snapshot_rate, snapshot_rate());
  log::warning("overloaded: ticks take {:.0f}% of their time; sending {} snapshots a second",
               100 * load, snapshot_rate());
}

void SnapshotRateController::raise() {
  --step_;
  low_load_time_ = since_raised_ = 0;
  at_floor_ = false;
  log::info("the load has fallen; sending {} snapshots a second{}", snapshot_rate(),
            step_ == 0 ? ", the full rate" : "");
}

}  // namespace switchback
