#include "server/authority/state_log.h"

#include <algorithm>

namespace switchback {

// A baseline is as old as a round trip and a few lost snapshots, so this serves the worst links.
StateLog::StateLog(int tick_rate) : span_(tick_rate + tick_rate / 4) {}

void StateLog::record(const WorldState& state) {
  if (state.tick == tick_) return;
  match_vehicles(state);
  whereabouts_.clear();
  for (std::size_t i = 0; i < vehicles_.size(); ++i) {
    const VehicleState& vehicle = state.vehicles[i];
    VehicleLog& log = vehicles_[i];
    whereabouts_.push_back({vehicle.id, vehicle.body.position, vehicle.body.velocity});
    QuantizedState& numbers = log.states.put(state.tick);
    quantize(vehicle, numbers);
    const QuantizedState* before = log.states.find(tick_);
    if (before == nullptr || *before != numbers) log.changed = state.tick;
    if (log.asleep && !vehicle.asleep) log.woke = state.tick;
    log.asleep = vehicle.asleep;
  }
  find_chains(state);
  tick_ = state.tick;
}

void StateLog::find_chains(const WorldState& state) {
  chains_.reset(vehicles_.size());
  for (std::size_t i = 0; i < vehicles_.size(); ++i) {
    const VehicleId tug_id = state.vehicles[i].tow.tug;
    if (const VehicleState* tug = tug_id != kNoVehicle ? state.find(tug_id) : nullptr) {
      chains_.join(i, static_cast<std::size_t>(tug - state.vehicles.data()));
    }
  }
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
