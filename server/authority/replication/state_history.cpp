#include "server/authority/replication/state_history.h"

#include <algorithm>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/platform/task_scheduler.h"

namespace switchback {
namespace {

constexpr std::size_t kFetchAhead = 3;  // vehicles
constexpr double kCrawlingSpeed = 0.2;  // m/s

// Its lists were last touched over a second ago, and have left every cache.
void prefetch(const QuantizedState& state) {
  for (const auto* list : {&state.discrete, &state.reals}) {
    for (std::size_t i = 0; i < list->size(); i += 8) __builtin_prefetch(&(*list)[i], 1);
  }
}

}  // namespace

// A baseline is as old as a round trip and a few lost snapshots, so this serves the worst links.
StateHistory::StateHistory(int tick_rate)
    : tick_rate_(tick_rate), rows_(tick_rate + tick_rate / 4) {}

void StateHistory::record(const WorldState& state, std::span<const UpcomingChange> upcoming,
                          const TaskScheduler& workers) {
  SB_ASSERT(state.tick > tick_);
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
    VehicleHistory& history = vehicles_[i];
    QuantizedState& quantized_state = row[history.column];
    const QuantizedState* before =
        last_row != nullptr && history.since <= tick_ ? &(*last_row)[history.column] : nullptr;
    // The first time round the ring, this sizes its lists at once, and no larger than they need be.
    if (before != nullptr && quantized_state.discrete.empty()) quantized_state = *before;
    quantize(vehicle, quantized_state);
    // A real stays in use once it has been, since saying so costs more than sending its zeros.
    if (before != nullptr && before->reals.size() == quantized_state.reals.size())
      quantized_state.used_reals |= before->used_reals;
    if (!vehicle.asleep || before == nullptr || *before != quantized_state)
      history.changed = state.tick;
    if (history.asleep && !vehicle.asleep) history.woke = state.tick;
    history.asleep = vehicle.asleep;
    history.crawls = length_squared(vehicle.body.velocity) < square(kCrawlingSpeed);
    history.respawns = vehicle.respawns;
  });
  for (const auto& [id, controls] : upcoming) {
    const auto found = std::ranges::lower_bound(vehicles_, id, {}, &VehicleHistory::id);
    // A client is told nothing of a sleeping vehicle until it wakes.
    if (found != vehicles_.end() && found->id == id && !found->asleep)
      row[found->column].upcoming = controls;
  }
  grid_.rebuild(state);
  find_chains();
  tick_ = state.tick;
}

Baseline StateHistory::baseline(std::size_t index, Tick tick, Precision precision) const {
  const VehicleHistory& history = vehicles_[index];
  const std::vector<QuantizedState>* row = rows_.find(tick);
  if (row == nullptr || tick < history.since) return {};
  return {&(*row)[history.column], static_cast<double>(tick_ - tick) / tick_rate_, precision};
}

std::span<const Appearance> StateHistory::appearances_after(Tick tick) const {
  return {std::ranges::upper_bound(appearances_, tick, {}, &Appearance::tick), appearances_.end()};
}

void StateHistory::find_chains() {
  chains_.reset(vehicles_.size());
  for (const auto& [one, other] : grid_.links()) chains_.join(one, other);
  for (std::size_t i = 0; i < vehicles_.size(); ++i) vehicles_[i].chain = chains_.root(i);
}

void StateHistory::match_vehicles(const WorldState& state) {
  const auto is_same = [](const VehicleHistory& history, const VehicleState& vehicle) {
    return history.id == vehicle.id && history.respawns == vehicle.respawns;
  };
  if (std::ranges::equal(vehicles_, state.vehicles, is_same)) return;
  renumbered_ = state.tick;
  std::erase_if(appearances_,
                [&](const Appearance& appearance) { return !remembers(appearance.tick); });
  std::erase_if(vehicles_, [&](const VehicleHistory& history) {
    if (state.find(history.id) != nullptr) return false;
    free_columns_.push_back(history.column);
    // Or each column would in time keep room for the largest vehicle that it ever had.
    for (Tick tick = tick_; tick >= 0 && remembers(tick); --tick) {
      const std::vector<QuantizedState>* row = rows_.find(tick);
      if (row != nullptr && history.column < row->size()) rows_.put(tick)[history.column] = {};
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
                     VehicleHistory{id, free_columns_.back(), state.tick});
    free_columns_.pop_back();
  }
}

}  // namespace switchback
