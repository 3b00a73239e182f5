// Every vehicle's recent quantized states. Each is made once, and serves all clients as an update
// and later as a baseline.
#pragma once

#include <span>
#include <vector>

#include "common/core/tick_ring.h"
#include "common/core/union_find.h"
#include "proto/state/state_delta.h"
#include "server/authority/simulation/spatial_grid.h"

namespace switchback {

class TaskScheduler;

struct VehicleHistory {
  VehicleId id = kNoVehicle;
  std::uint32_t column = 0;  // its place among each tick's states
  Tick since = 0;
  bool asleep = false;
  bool crawls = false;  // so slowly that rounding would show as steps, or as a wrong place to rest
  std::uint8_t respawns = 0;
  Tick changed = 0;  // if it is asleep, the last tick at which its quantized state changed
  Tick woke = 0;
  std::size_t chain = 0;  // the lowest index of those that hitches and ropes join it to
};

// A vehicle has appeared, or been put somewhere else.
struct Appearance {
  Tick tick = 0;
  VehicleId id = kNoVehicle;
  Vec3 position;
};

struct UpcomingChange {
  VehicleId vehicle = kNoVehicle;
  UpcomingControls controls;
};

class StateHistory {
 public:
  explicit StateHistory(int tick_rate);

  void record(const WorldState& state, std::span<const UpcomingChange> upcoming,
              const TaskScheduler& workers);

  Tick tick() const { return tick_; }
  const SpatialGrid& grid() const { return grid_; }
  // In the order of the world's vehicles.
  std::span<const VehicleHistory> vehicles() const { return vehicles_; }
  const QuantizedState& present(std::size_t index) const {
    return rows_.find(tick_)->at(vehicles_[index].column);
  }
  // The last tick at which any vehicle's index may have changed.
  Tick renumbered() const { return renumbered_; }
  // Those after a tick, as far as the history remembers.
  std::span<const Appearance> appearances_after(Tick tick) const;
  // Whether the states of a tick that was recorded are still kept.
  bool remembers(Tick tick) const { return tick_ - tick < rows_.size(); }
  // It has no state if that tick is forgotten.
  Baseline baseline(std::size_t index, Tick tick, Precision precision) const;

 private:
  void match_vehicles(const WorldState& state);
  void find_chains();

  int tick_rate_;
  // By tick and then by vehicle, so that a tick touches memory that lies together.
  TickRing<std::vector<QuantizedState>> rows_;
  std::uint32_t columns_ = 0;
  std::vector<std::uint32_t> free_columns_;
  Tick tick_ = -1;
  Tick renumbered_ = -1;
  std::vector<Appearance> appearances_;  // in order of tick
  SpatialGrid grid_;
  std::vector<VehicleHistory> vehicles_;
  UnionFind chains_;
};

}  // namespace switchback
