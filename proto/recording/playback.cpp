#include "proto/recording/playback.h"

#include <algorithm>
#include <cmath>
#include <utility>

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

WorldState Playback::at(double tick) {
  tick = std::clamp(tick, static_cast<double>(recording_.first_tick()),
                    static_cast<double>(recording_.last_tick()));
  const auto next = static_cast<Tick>(std::ceil(tick));
  load(recording_.segment_with(next));
  const auto after = std::ranges::lower_bound(states_, next, {}, &WorldState::tick);
  if (static_cast<double>(after->tick) == tick) return *after;

  WorldState state = *(after - 1);
  const auto span = static_cast<double>(after->tick - state.tick);
  const double share = (tick - static_cast<double>(state.tick)) / span;
  for (VehicleState& vehicle : state.vehicles) {
    const VehicleState* later = after->find(vehicle.id);
    if (later == nullptr || later->respawns != vehicle.respawns) continue;
    vehicle.body = between(vehicle.body, later->body, share, span / recording_.header().tick_rate);
  }
  state.tick = static_cast<Tick>(tick);
  return state;
}

void Playback::load(std::size_t segment) {
  if (loaded_ == segment) return;
  std::vector<WorldState> states;
  if (segment > 0) {
    states.push_back(
        loaded_ == segment - 1
            ? states_.back()
            : recording_.read_segment(segment - 1).back().state.value_or(WorldState{}));
  }
  for (RecordedTick& tick : recording_.read_segment(segment)) {
    if (tick.state) states.push_back(std::move(*tick.state));
  }
  states_ = std::move(states);
  loaded_ = segment;
}

}  // namespace switchback
