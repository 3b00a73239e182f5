#include "common/net/link_emulator.h"

#include <algorithm>
#include <cmath>

#include "common/core/assert.h"

namespace switchback {
namespace {

constexpr double kReorderDelay = 0.06;  // s; longer than the gap between snapshots
constexpr double kLongestQueue = 0.25;  // s of datagrams that a capped link holds before it drops

bool in_outage(const LinkSpec& spec, double elapsed) {
  const double since = elapsed - spec.outage_at_s;
  if (since < 0) return false;
  return (spec.outage_every_s > 0 ? std::fmod(since, spec.outage_every_s) : since) < spec.outage_s;
}

}  // namespace

double LinkTrace::rtt_at(double time) const {
  SB_ASSERT(samples.size() >= 2);
  // The last sample lasts for the mean interval.
  const auto count = static_cast<double>(samples.size());
  const double period = samples.back().time * count / (count - 1);
  const double within = std::fmod(std::max(time, 0.0), period);
  return std::prev(std::ranges::upper_bound(samples, within, {}, &Sample::time))->rtt;
}

InlineVector<double, 2> LinkEmulator::arrivals(const LinkSpec& spec, double now, std::size_t size) {
  const double elapsed = now - start_.value_or(now);
  start(now);
  InlineVector<double, 2> times;
  if (spec.cut || in_outage(spec, elapsed) || loses(spec)) return times;
  const std::optional<double> departure = leave_queue(spec, now, size);
  if (!departure) return times;
  times.push_back(*departure + delay(spec, elapsed));
  if (random_.chance(spec.duplicate_percent / 100)) {
    times.push_back(*departure + delay(spec, elapsed));
  }
  return times;
}

// Gilbert's two-state chain. A run of losses ends with probability 1 / burst, and for a share p of
// all datagrams to be lost, one must start with probability p / (1 - p) times that.
bool LinkEmulator::loses(const LinkSpec& spec) {
  const double loss = spec.loss_percent / 100;
  if (spec.burst < 1 || loss >= 1) return random_.chance(loss);
  const double ends = std::min(1 / spec.burst, (1 - loss) / std::max(loss, 1e-9));
  lost_last_ = random_.chance(lost_last_ ? 1 - ends : ends * loss / (1 - loss));
  return lost_last_;
}

std::optional<double> LinkEmulator::leave_queue(const LinkSpec& spec, double now,
                                                std::size_t size) {
  if (spec.rate_kbits <= 0) return now;
  if (busy_until_ > now + kLongestQueue) return std::nullopt;
  busy_until_ = std::max(busy_until_, now) + static_cast<double>(size) / (125 * spec.rate_kbits);
  return busy_until_;
}

double LinkEmulator::delay(const LinkSpec& spec, double elapsed) {
  double seconds = (spec.rtt_ms / 2 + random_.between(-spec.jitter_ms, spec.jitter_ms)) / 1000;
  if (spec.trace) seconds += spec.trace->rtt_at(elapsed) / 2;
  if (random_.chance(spec.reorder_percent / 100)) seconds += kReorderDelay;
  return std::max(seconds, 0.0);
}

}  // namespace switchback
