#include "client/replica/connection/tick_clock.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"
#include "proto/state/input_packet.h"

namespace switchback {
namespace {

// In seconds.
constexpr double kMaxCatchUp = 0.5;  // a longer stall is skipped
constexpr double kMaxPause = 1.5;    // a clock further ahead than this goes back
constexpr double kOutlier = 0.15;
constexpr double kMaxSlack = 0.5;
constexpr Tick kHistorySeconds = 4;

constexpr int kOutliersToAccept = 3;
constexpr int kSamplesAveraged = 20;
constexpr double kLateGain = 0.25;  // late inputs are lost, so they are answered quickly
constexpr double kMaxSlew = 0.05;   // the pace changes by at most this share

}  // namespace

TickClock::TickClock(Tick tick, double now, int tick_rate)
    : rate_(tick_rate),
      first_(tick),
      tick_(tick),
      origin_(now),
      just_in_time_(now),
      sent_ticks_(kHistorySeconds * tick_rate) {}

bool TickClock::advance(double now) {
  const double behind = ticks_at(now) - static_cast<double>(tick_ - first_);
  if (behind > kMaxCatchUp * rate_ || behind < -kMaxPause * rate_) {
    tick_ += static_cast<Tick>(std::floor(behind));
  } else if (behind >= 1) {
    ++tick_;
  } else {
    return false;
  }
  sent_ticks_.put(tick_) = {origin_, now};
  origin_ = move_toward(origin_, just_in_time_ - wanted_slack_, kMaxSlew / rate_);
  return true;
}

std::optional<double> TickClock::observe(const InputTiming& timing, double now) {
  // A server that stood still for minutes has read the low bits of our tick as another.
  const Tick tick = unwrap(static_cast<std::uint64_t>(timing.newest), kInputCounterBits, tick_);
  const double slack = timing.slack + static_cast<double>(tick - timing.newest);
  const SentTick* sent = sent_ticks_.find(tick);
  if (sent == nullptr) return std::nullopt;

  const bool was_set = is_set();
  wanted_slack_ = std::clamp(timing.wanted_slack / rate_, 0.0, kMaxSlack);
  adjust_origin(sent->origin + slack / rate_, slack < 0);
  if (!was_set) tick_ = first_ + static_cast<Tick>(std::floor(ticks_at(now)));
  // On average the input waited half a tick for the server to read it.
  return std::max(0.0, now - sent->time - 0.5 / rate_);
}

double TickClock::fraction(double now) const {
  return saturate(ticks_at(now) - static_cast<double>(tick_ - first_));
}

void TickClock::adjust_origin(double origin, bool late) {
  const double error = origin - just_in_time_;
  outliers_ = std::abs(error) > kOutlier ? outliers_ + 1 : 0;
  if (samples_ == 0 || outliers_ == kOutliersToAccept) {
    just_in_time_ = origin;
    origin_ = origin - wanted_slack_;
    samples_ = 1;
    outliers_ = 0;
  } else if (outliers_ == 0) {
    samples_ = std::min(samples_ + 1, kSamplesAveraged);
    just_in_time_ += error * std::max(1.0 / samples_, late && error < 0 ? kLateGain : 0);
  }
}

}  // namespace switchback
