#include "server/authority/state_log.h"

#include <algorithm>

#include "common/core/workers.h"

namespace switchback {

// A baseline is as old as a round trip and a few lost snapshots, so this serves the worst links.
StateLog::StateLog(int tick_rate) : tick_rate_(tick_rate), span_(tick_rate + tick_rate / 4) {}

void StateLog::record(const WorldState& state, const Workers& workers) {
  match_vehicles(state);
  workers.for_each(vehicles_.size(), [&](std::size_t i, int /*thread*/) {
    record(state.vehicles[i], state.tick, vehicles_[i]);
  });
  survey_.take(state);
  find_chains();
  tick_ = state.tick;
}

void StateLog::record(const VehicleState& vehicle, Tick tick, VehicleLog& log) const {
  QuantizedState& numbers = log.states.put(tick);
  const QuantizedState* before = log.states.find(tick_);
  // The first time round the ring, this sizes its lists at once, and no larger than they need be.
  if (before != nullptr && numbers.discrete.empty()) numbers = *before;
  quantize(vehicle, numbers);
  if (!vehicle.asleep || before == nullptr || *before != numbers) log.changed = tick;
  if (log.asleep && !vehicle.asleep) log.woke = tick;
  log.asleep = vehicle.asleep;
}

void StateLog::find_chains() {
  chains_.reset(vehicles_.size());
  for (const auto& [one, other] : survey_.links()) chains_.join(one, other);
  for (std::size_t i = 0; i < vehicles_.size(); ++i) vehicles_[i].chain = chains_.leader(i);
}

void StateLog::match_vehicles(const WorldState& state) {
  if (std::ranges::equal(vehicles_, state.vehicles, {}, &VehicleLog::id, &VehicleState::id)) return;
  std::erase_if(vehicles_, [&](const VehicleLog& log) { return state.find(log.id) == nullptr; });
  for (std::size_t i = 0; i < state.vehicles.size(); ++i) {
    const VehicleId id = state.vehicles[i].id;
    if (i < vehicles_.size() && vehicles_[i].id == id) continue;
    vehicles_.insert(vehicles_.begin() + static_cast<std::ptrdiff_t>(i),
                     VehicleLog{id, TickRing<QuantizedState>(span_)});
  }
}

}  // namespace switchback
