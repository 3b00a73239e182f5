#include "server/authority/sessions/input_queue.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace switchback {

// In seconds.
constexpr double kRepeatTime = 0.25;
constexpr double kFirstLateness = 0.05;
constexpr double kMaxLateness = 0.25;  // more is an outage, which no buffer should try to cover
constexpr double kLatenessMemory = 15;

constexpr double kSpareTicks = 0.75;
constexpr int kSlackSamples = 30;

InputQueue::InputQueue(int tick_rate)
    : tick_rate_(tick_rate), waiting_(tick_rate), peak_lateness_(kFirstLateness * tick_rate) {}

void InputQueue::receive(const InputPacket& packet, Tick next) {
  totals_.newest = packets_++ == 0 ? packet.tick : std::max(totals_.newest, packet.tick);
  totals_.slack += static_cast<double>(packet.tick - next);
  // Until it has a snapshot, a client is only asking the time.
  if (packet.acks.mask == 0) return;
  measure_lateness(packet.tick, next);
  if (awaited_ && packet.acks.newest < *awaited_) return;

  if (packet.tick >= next && packet.tick < next + waiting_.size()) {
    newest_waiting_ = std::max(newest_waiting_, packet.tick);
    if (packet.predicted) {
      if (!predicted_) predicted_.emplace(waiting_.size());
      predicted_->put(packet.tick) = *packet.predicted;
    }
  }
  Tick tick = packet.tick - static_cast<Tick>(packet.inputs.size());
  CountedInput counted{packet.inputs[0], packet.presses};
  // Earlier presses were for another seat or connection.
  if (!taken_) taken_ = counted;
  for (const Input& input : packet.inputs) {
    ++tick;
    counted = {input, count_presses(counted.presses, counted.input, input)};
    if (tick >= next && tick < next + waiting_.size()) waiting_.put(tick) = counted;
    // An input that missed its tick is still the best guess at the next.
    if (tick < next && tick > last_tick_) {
      last_ = counted;
      last_tick_ = tick;
      repeats_left_ = static_cast<int>(kRepeatTime * tick_rate_);
    }
  }
}

std::optional<Input> InputQueue::take(Tick tick) {
  peak_lateness_ *= 1 - 1 / (kLatenessMemory * tick_rate_);
  if (const CountedInput* input = waiting_.find(tick)) {
    last_ = *input;
    last_tick_ = tick;
    repeats_left_ = static_cast<int>(kRepeatTime * tick_rate_);
    return with_missed_presses();
  }
  if (repeats_left_ == 0) return std::nullopt;
  --repeats_left_;
  return with_missed_presses();
}

// A button that is owed a press goes down, after a tick up if need be.
Input InputQueue::with_missed_presses() {
  CountedInput& taken = taken_.value();
  Input input = last_.input;
  for (std::size_t i = 0; i < kGunnerButtons.size(); ++i) {
    const auto owed = static_cast<std::int8_t>(last_.presses[i] - taken.presses[i]);
    if (owed <= 0) continue;
    const bool goes_down = !(taken.input.*kGunnerButtons[i]);
    input.*kGunnerButtons[i] = goes_down;
    if (goes_down) ++taken.presses[i];
  }
  taken.input = input;
  return input;
}

// The change is to the newest input. It comes at the first tick that is over half way there.
UpcomingControls InputQueue::upcoming(Tick tick) const {
  const CountedInput* newest = newest_waiting_ > tick ? waiting_.find(newest_waiting_) : nullptr;
  if (newest == nullptr || !has_begun()) return {};
  UpcomingControls upcoming = change_between(last_.input, newest->input);
  if (!upcoming.is_change()) return {};
  const auto is_past_half = [&](const CountedInput* waiting) {
    if (waiting == nullptr) return false;
    float progress = 0;
    for (std::size_t i = 0; i < kUpcomingAxes.size(); ++i) {
      const auto& [member, step] = kUpcomingAxes[i];
      const auto change = static_cast<float>(upcoming.changes[i]);
      progress += change * ((waiting->input.*member - last_.input.*member) / step - change / 2);
    }
    return progress > 0;
  };
  const Tick last = std::min<Tick>(newest_waiting_, tick + UpcomingControls::kMaxDelay);
  Tick at = tick + 1;
  while (at < last && !is_past_half(waiting_.find(at))) ++at;
  upcoming.delay = static_cast<std::uint8_t>(at - tick - 1);
  return upcoming;
}

std::optional<PredictionHash> InputQueue::predicted(Tick tick) const {
  const PredictionHash* hash = predicted_ ? predicted_->find(tick) : nullptr;
  return hash != nullptr ? std::optional(*hash) : std::nullopt;
}

void InputQueue::restart(Sequence first) {
  waiting_.clear();
  last_tick_ = -1;
  repeats_left_ = 0;
  awaited_ = first;
  taken_.reset();
}

std::optional<InputTiming> InputQueue::take_timing() {
  if (packets_ == 0) return std::nullopt;
  const InputTiming totals = std::exchange(totals_, {});
  return InputTiming{totals.newest, totals.slack / std::exchange(packets_, 0),
                     peak_lateness_ + kSpareTicks};
}

void InputQueue::measure_lateness(Tick newest, Tick next) {
  const double limit = kMaxLateness * tick_rate_;
  const auto slack = static_cast<double>(newest - next);
  if (std::abs(slack - usual_slack_) > limit) measured_ = 0;
  if (measured_ == 0) newest_seen_ = newest;
  measured_ = std::min(measured_ + 1, kSlackSamples);
  usual_slack_ += (slack - usual_slack_) / measured_;

  if (newest <= newest_seen_) return;
  const double lateness = usual_slack_ - static_cast<double>(newest_seen_ + 1 - next);
  if (lateness <= limit) peak_lateness_ = std::max(peak_lateness_, lateness);
  newest_seen_ = newest;
}

}  // namespace switchback
