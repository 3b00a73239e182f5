#include "server/authority/state_log.h"

#include <algorithm>

#include "common/core/workers.h"

namespace switchback {
namespace {

constexpr std::size_t kFetchAhead = 3;  // vehicles

// Its lists were last touched over a second ago, and have left every cache.
void prefetch(const QuantizedState& state) {
  for (const auto* list : {&state.discrete, &state.reals}) {
    for (std::size_t i = 0; i < list->size(); i += 8) __builtin_prefetch(&(*list)[i], 1);
  }
}

}  // namespace

// A baseline is as old as a round trip and a few lost snapshots, so this serves the worst links.
StateLog::StateLog(int tick_rate) : tick_rate_(tick_rate), rows_(tick_rate + tick_rate / 4) {}

void StateLog::record(const WorldState& state, const Workers& workers) {
  match_vehicles(state);
  std::vector<QuantizedState>& row = rows_.put(state.tick);
  row.resize(columns_);
  const std::vector<QuantizedState>* last_row = rows_.find(tick_);
  workers.for_each(vehicles_.size(), [&](std::size_t i, int /*thread*/) {
    // With more threads, another might be writing that one.
    if (workers.threads() == 1 && i + kFetchAhead < vehicles_.size()) {
      prefetch(row[vehicles_[i + kFetchAhead].column]);
    }
    const VehicleState& vehicle = state.vehicles[i];
    VehicleLog& log = vehicles_[i];
    QuantizedState& numbers = row[log.column];
    const QuantizedState* before =
        last_row != nullptr && log.since <= tick_ ? &(*last_row)[log.column] : nullptr;
    // The first time round the ring, this sizes its lists at once, and no larger than they need be.
    if (before != nullptr && numbers.discrete.empty()) numbers = *before;
    quantize(vehicle, numbers);
    if (!vehicle.asleep || before == nullptr || *before != numbers) log.changed = state.tick;
    if (log.asleep && !vehicle.asleep) log.woke = state.tick;
    log.asleep = vehicle.asleep;
    log.respawns = vehicle.respawns;
  });
  survey_.take(state);
  find_chains();
  tick_ = state.tick;
}

Baseline StateLog::baseline(std::size_t index, Tick tick) const {
  const VehicleLog& log = vehicles_[index];
  const std::vector<QuantizedState>* row = rows_.find(tick);
  if (row == nullptr || tick < log.since) return {};
  return {&(*row)[log.column], static_cast<double>(tick_ - tick) / tick_rate_};
}

std::span<const Appearance> StateLog::appearances_after(Tick tick) const {
  return {std::ranges::upper_bound(appearances_, tick, {}, &Appearance::tick), appearances_.end()};
}

void StateLog::find_chains() {
  chains_.reset(vehicles_.size());
  for (const auto& [one, other] : survey_.links()) chains_.join(one, other);
  for (std::size_t i = 0; i < vehicles_.size(); ++i) vehicles_[i].chain = chains_.leader(i);
}

void StateLog::match_vehicles(const WorldState& state) {
  const auto is_same = [](const VehicleLog& log, const VehicleState& vehicle) {
    return log.id == vehicle.id && log.respawns == vehicle.respawns;
  };
  if (std::ranges::equal(vehicles_, state.vehicles, is_same)) return;
  renumbered_ = state.tick;
  std::erase_if(appearances_,
                [&](const Appearance& appearance) { return !remembers(appearance.tick); });
  std::erase_if(vehicles_, [&](const VehicleLog& log) {
    if (state.find(log.id) != nullptr) return false;
    free_columns_.push_back(log.column);
    // Or each column would in time keep room for the largest vehicle that it ever had.
    for (Tick tick = tick_; tick >= 0 && remembers(tick); --tick) {
      const std::vector<QuantizedState>* row = rows_.find(tick);
      if (row != nullptr && log.column < row->size()) rows_.put(tick)[log.column] = {};
    }
    return true;
  });
  for (std::size_t i = 0; i < state.vehicles.size(); ++i) {
    const VehicleState& vehicle = state.vehicles[i];
    const VehicleId id = vehicle.id;
    if (i < vehicles_.size() && is_same(vehicles_[i], vehicle)) continue;
    appearances_.push_back({state.tick, id, vehicle.body.position});
    if (i < vehicles_.size() && vehicles_[i].id == id) continue;
    if (free_columns_.empty()) free_columns_.push_back(columns_++);
    vehicles_.insert(vehicles_.begin() + static_cast<std::ptrdiff_t>(i),
                     VehicleLog{id, free_columns_.back(), state.tick});
    free_columns_.pop_back();
  }
}

}  // namespace switchback
