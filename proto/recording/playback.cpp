#include "proto/recording/playback.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/core/error.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

// The position follows the cubic that matches both ends' velocities.
BodyState between(const BodyState& from, const BodyState& to, double share, double seconds) {
  const Vec3 bend = (from.velocity * (1 - share) - to.velocity * share) * (share * (1 - share));
  return {mix(from.position, to.position, smoothstep(share)) + bend * seconds,
          slerp(from.orientation, to.orientation, share), mix(from.velocity, to.velocity, share),
          mix(from.angular_velocity, to.angular_velocity, share)};
}

}  // namespace

const RecordedTick* Playback::find(Tick tick) {
  if (tick < recording_.first_tick() || tick > recording_.last_tick()) return nullptr;
  const std::size_t segment = recording_.segment_with(tick);
  if (damaged_.contains(segment)) return nullptr;
  if (loaded_[0].segment != segment) {
    if (loaded_[1].segment != segment && !load(segment)) return nullptr;
    std::swap(loaded_[0], loaded_[1]);
  }
  return &loaded_[0].ticks[static_cast<std::size_t>(tick - recording_.ticks_of(segment).first)];
}

bool Playback::load(std::size_t segment) {
  ++segments_read_;
  try {
    std::vector<RecordedTick> ticks = recording_.read_segment(segment);
    const auto is_sound = [&](const RecordedTick& tick) {
      return !fits_ || !tick.state || std::ranges::all_of(tick.state->vehicles, fits_);
    };
    if (!std::ranges::all_of(ticks, is_sound)) throw InputError("a vehicle does not fit");
    loaded_[1] = {segment, std::move(ticks)};
    return true;
  } catch (const InputError&) {
    damaged_.insert(segment);
    return false;
  }
}

// Every segment ends with a state, so neither of these goes further than the one before or after.
const WorldState* Playback::stored_until(Tick tick) {
  for (; const RecordedTick* recorded = find(tick); --tick) {
    if (recorded->state) return &*recorded->state;
  }
  return nullptr;
}

const WorldState* Playback::stored_from(Tick tick) {
  for (; const RecordedTick* recorded = find(tick); ++tick) {
    if (recorded->state) return &*recorded->state;
  }
  return nullptr;
}

Tick Playback::playable(Tick tick) {
  tick = std::clamp(tick, recording_.first_tick(), recording_.last_tick());
  if (stored_until(tick) != nullptr) return tick;
  const std::size_t segment = recording_.segment_with(tick);
  for (std::size_t later = segment; later < recording_.segment_count(); ++later) {
    if (const WorldState* state = stored_from(recording_.ticks_of(later).first)) return state->tick;
  }
  if (const std::optional<Tick> last = playable_until(tick)) return *last;
  throw InputError(
      fmt::format("{}: is damaged from its first tick to its last", recording_.path()));
}

std::optional<Tick> Playback::playable_until(Tick tick) {
  if (stored_until(tick) != nullptr) return tick;
  for (std::size_t earlier = recording_.segment_with(tick); earlier-- > 0;) {
    const Tick last = recording_.ticks_of(earlier).last;
    if (find(last) != nullptr) return last;
  }
  return std::nullopt;
}

WorldState Playback::at(double tick) {
  tick = std::clamp(tick, static_cast<double>(recording_.first_tick()),
                    static_cast<double>(recording_.last_tick()));
  const Tick whole = playable(static_cast<Tick>(tick));
  WorldState state = *stored_until(whole);
  const WorldState* after = whole == static_cast<Tick>(tick) ? stored_from(whole + 1) : nullptr;
  if (after == nullptr || static_cast<double>(state.tick) == tick) return state;

  const auto span = static_cast<double>(after->tick - state.tick);
  const double share = (tick - static_cast<double>(state.tick)) / span;
  for (VehicleState& vehicle : state.vehicles) {
    const VehicleState* later = after->find(vehicle.id);
    if (later == nullptr || later->respawns != vehicle.respawns) continue;
    vehicle.body = between(vehicle.body, later->body, share, span / recording_.header().tick_rate);
  }
  state.tick = whole;
  return state;
}

// Empty for no tick, or for one that is damaged.
const GameValues& Playback::catalogs_at(std::optional<Tick> tick) {
  if (std::exchange(catalogs_tick_, tick) == tick) return catalogs_;
  catalogs_ = {};
  if (const RecordedTick* stored = tick ? find(*tick) : nullptr) {
    for (const ValueChange& change : stored->values)
      if (is_of_catalog(change)) catalogs_.apply(change);
  }
  return catalogs_;
}

const GameValues& Playback::values_at(Tick tick) {
  tick = playable(tick);
  const Tick first = recording_.ticks_of(recording_.segment_with(tick)).first;
  if (values_tick_ < first || values_tick_ > tick) {
    values_ = catalogs_at(find(first)->catalogs_tick);
    values_tick_ = first - 1;
  }
  while (values_tick_ < tick) {
    for (const ValueChange& change : find(++values_tick_)->values) values_.apply(change);
  }
  return values_;
}

}  // namespace switchback
