// A recording at any moment, from its stored states alone, so that it plays whatever has become of
// the physics. It holds two segments at most, and passes over those that are damaged.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "proto/recording/reader.h"
#include "proto/values/game_values.h"

namespace switchback {

class Playback {
 public:
  // A segment with a vehicle that fails this counts as damaged.
  using Check = std::function<bool(const VehicleState&)>;

  // The recording outlives this.
  explicit Playback(const Recording& recording, Check fits = {})
      : recording_(recording), fits_(std::move(fits)) {}

  // `tick` if it can be played, or else the next that can, or else the last that can. Throws
  // InputError if there is none.
  Tick playable(Tick tick);
  // The last at or before `tick` that can be played.
  std::optional<Tick> playable_until(Tick tick);
  // At the playable tick for `tick`, which may have a fraction, and may jump either way. Bodies are
  // interpolated, and the rest is as in the stored state before.
  WorldState at(double tick);
  // At the playable tick for `tick`, with every audience's. They last until the next call.
  const GameValues& values_at(Tick tick);

  // These are null outside the recording and in damage, and last until two other segments are used.
  const RecordedTick* find(Tick tick);
  const WorldState* stored_until(Tick tick);  // the last at or before it
  const WorldState* stored_from(Tick tick);   // the first at or after it

  // Those that were met so far.
  const std::set<std::size_t>& damaged_segments() const { return damaged_; }
  std::size_t segments_read() const { return segments_read_; }

 private:
  struct Loaded {
    std::optional<std::size_t> segment;
    std::vector<RecordedTick> ticks;
  };

  bool load(std::size_t segment);
  const GameValues& catalogs_at(std::optional<Tick> tick);

  const Recording& recording_;
  Check fits_;
  std::array<Loaded, 2> loaded_;  // the last that was used comes first
  std::set<std::size_t> damaged_;
  std::size_t segments_read_ = 0;
  GameValues values_;
  Tick values_tick_ = -1;
  GameValues catalogs_;
  std::optional<Tick> catalogs_tick_;
};

}  // namespace switchback
