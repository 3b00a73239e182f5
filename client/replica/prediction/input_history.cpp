#include "client/replica/prediction/input_history.h"

#include <algorithm>
#include <cmath>
#include <concepts>

namespace switchback {
namespace {

// For the first loss on a link that has had none.
constexpr Tick kMinRepeatedInputs = 4;

// Calls `visit` with each count of presses in `input`, and the same count of `a` and of `b`.
template <class Visit>
void for_each_count(Input& input, Input a, Input b, Visit visit) {
  const auto one = [&]<class T>(const Field<T>& x, const Field<T>& y, const Field<T>& z) {
    if constexpr (std::same_as<T, Presses>) visit(x.value, y.value, z.value);
  };
  auto first = [&](const auto&... xs) {
    auto second = [&](const auto&... ys) {
      auto third = [&](const auto&... zs) { (one(xs, ys, zs), ...); };
      b.serialize(third);
    };
    a.serialize(second);
  };
  input.serialize(first);
}

}  // namespace

void InputHistory::take_over(const Input& controls) {
  last_sent_ = released(controls);
  last_raw_.reset();
  first_.reset();
  inputs_.clear();
}

void InputHistory::record(Tick tick, const Input& input) {
  Input next = quantized(input);
  for_each_count(next, last_raw_.value_or(input), last_sent_,
                 [](Presses& count, Presses given_before, Presses sent_before) {
                   count = static_cast<Presses>(sent_before + (count - given_before));
                 });
  last_raw_ = input;
  if (!covers(tick)) first_ = tick;
  presses_ = count_presses(presses_, last_sent_, next);
  inputs_.put(tick) = {next, presses_};
  last_sent_ = next;
}

Input InputHistory::at(Tick tick) const {
  const CountedInput* found = inputs_.find(tick);
  return found != nullptr ? found->input : released(last_sent_);
}

// A packet arrives as many ticks early as the slack, so any input that is older than that is late.
void InputHistory::acknowledge(const InputTiming& timing) {
  acknowledged_ = timing.newest;
  useful_count_ = std::clamp<Tick>(std::llround(timing.wanted_slack) + 1, kMinRepeatedInputs,
                                   kMaxRepeatedInputs);
}

InputPacket InputHistory::packet(Tick tick, const SnapshotAcks& acks) const {
  Tick first = tick;
  while (tick - first + 1 < useful_count_ && first - 1 > acknowledged_ &&
         inputs_.find(first - 1) != nullptr) {
    --first;
  }
  const CountedInput* oldest = inputs_.find(first);
  InputPacket packet{
      .acks = acks, .tick = tick, .presses = oldest != nullptr ? oldest->presses : presses_};
  for (Tick each = first; each <= tick; ++each) packet.inputs.push_back(at(each));
  return packet;
}

}  // namespace switchback
