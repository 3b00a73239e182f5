// Every vehicle's recent quantized states. Each is made once, and serves all clients as an update
// and later as a baseline.
#pragma once

#include <span>
#include <vector>

#include "common/core/tick_ring.h"
#include "common/sim/groups.h"
#include "common/world/world_state.h"
#include "proto/state/quantized_state.h"

namespace switchback {

// What interest needs of a vehicle, packed closely since it is scanned for every client.
struct Whereabouts {
  VehicleId id = kNoVehicle;
  Vec3 position;
  Vec3 velocity;
};

struct VehicleLog {
  VehicleId id = kNoVehicle;
  TickRing<QuantizedState> states;
  bool asleep = false;
  Tick changed = 0;  // the last tick at which its numbers differed from those before
  Tick woke = 0;
  std::size_t chain = 0;  // the lowest index of those that hitches and ropes join it to
};

class StateLog {
 public:
  explicit StateLog(int tick_rate);

  // Does nothing if it has this tick already.
  void record(const WorldState& state);

  Tick tick() const { return tick_; }
  // Both are in the order of the world's vehicles.
  std::span<const Whereabouts> whereabouts() const { return whereabouts_; }
  std::span<const VehicleLog> vehicles() const { return vehicles_; }

 private:
  void match_vehicles(const WorldState& state);
  void find_chains(const WorldState& state);

  Tick span_;
  Tick tick_ = -1;
  std::vector<Whereabouts> whereabouts_;
  std::vector<VehicleLog> vehicles_;
  Groups chains_;
};

}  // namespace switchback
