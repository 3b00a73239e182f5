// The deltas that one thread has coded in this tick. Clients that see the same vehicle mostly have
// it from one of a few ticks, so each serves several.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "proto/state/state_delta.h"
#include "server/authority/replication/state_history.h"

namespace switchback {

struct DeltaKey {
  std::uint32_t age = 0;  // ticks since a baseline that is remembered, or 0 for none
  Precision baseline_precision{};
  Precision precision{};

  bool operator==(const DeltaKey&) const = default;
};

class DeltaCache {
 public:
  // Before each tick's first `find`.
  void start(const StateHistory& history) {
    vehicles_ = history.vehicles().size();
    entries_.resize(kWays * vehicles_);
    codes_.clear();
    codes_.reserve(kUsualBytes * entries_.size());
  }

  // Where in `codes` that delta of a vehicle lies.
  BitRange find(const StateHistory& history, std::size_t index, const DeltaKey& key) {
    Entry& entry = entries_[way_of(key) * vehicles_ + index];
    if (entry.to != history.tick() || entry.key != key) {
      const Baseline baseline =
          key.age > 0 ? history.baseline(index, history.tick() - key.age, key.baseline_precision)
                      : Baseline();
      entry = {history.tick(), key,
               write_delta(codes_, history.present(index), key.precision, baseline)};
    }
    return entry.delta;
  }
  const BitWriter& codes() const { return codes_; }

 private:
  // Ages are multiples of the ticks between snapshots, which a prime seldom divides.
  static constexpr std::size_t kWays = 23;
  static constexpr std::size_t kUsualBytes = 8;

  struct Entry {
    Tick to = -1;
    DeltaKey key;
    BitRange delta;
  };

  static std::size_t way_of(const DeltaKey& key) {
    const std::size_t precisions =
        kPrecisionCount * number_of(key.baseline_precision) + number_of(key.precision);
    return (kPrecisionCount * kPrecisionCount * key.age + precisions) % kWays;
  }

  std::size_t vehicles_ = 0;
  std::vector<Entry> entries_;
  BitWriter codes_;
};

}  // namespace switchback
