// Runs the simulated vehicles ahead of the server, with the player's inputs and a guess at the
// others'. A sample that differs from what was predicted for its tick is replayed to the present.
#pragma once

#include <span>
#include <vector>

#include "client/replica/prediction/input_history.h"
#include "client/replica/prediction/replicated_vehicles.h"
#include "client/replica/settings.h"
#include "client/replica/view.h"

namespace switchback {

class Predictor {
 public:
  // It alone steps the world, which holds whichever vehicles it stepped last.
  Predictor(World& world, ReplicatedVehicles& vehicles, const ReplicaSettings& settings,
            ReplicaStatistics& statistics)
      : world_(world),
        vehicles_(vehicles),
        settings_(settings),
        statistics_(statistics),
        inputs_(history_span(world) + 1) {}

  Tick tick() const { return tick_; }
  InputHistory& inputs() { return inputs_; }
  VehicleId own_vehicle() const { return own_vehicle_; }
  const SeatAssignment& assignment() const { return assignment_; }
  // Of the last step.
  std::span<const Event> events() const { return events_; }

  void set_seat(const ExactPart& exact);
  void add_command(const Command& command);
  // Makes `tick` the present, when the clock has jumped.
  void jump_to(Tick tick);

  // Brings each new sample to the present, which makes it the vehicle's target.
  void update_targets();
  // Steps both copies of each simulated vehicle to the next tick.
  void step();

 private:
  // A vehicle that joins a replay at a tick for which its history holds the state to start from.
  struct ReplayEntry {
    ReplicatedVehicle* vehicle = nullptr;
    Tick from = 0;
    bool corrected = false;  // as opposed to being near one that was

    const VehicleState& state() const { return *vehicle->prediction->history.find(from); }
  };

  VehicleState with_local_fields(const ReplicatedVehicle& vehicle, const Sample& sample);
  bool was_predicted(const ReplicatedVehicle& vehicle, const Sample& sample);
  void extrapolate_target(Prediction& prediction, VehicleState state, Tick from);
  void add_neighbors(std::vector<ReplayEntry>& entries);
  void trim_to_budget(std::vector<ReplayEntry>& entries);
  void replay(const std::vector<ReplayEntry>& entries);
  Input input_for(const ReplicatedVehicle& vehicle, Tick tick) const;
  void step_world(std::span<ReplicatedVehicle* const> vehicles);
  void step_copies(std::span<ReplicatedVehicle* const> vehicles, VehicleState Prediction::* copy);

  World& world_;
  ReplicatedVehicles& vehicles_;
  const ReplicaSettings& settings_;
  ReplicaStatistics& statistics_;
  Tick tick_ = 0;
  InputHistory inputs_;
  VehicleId own_vehicle_ = kNoVehicle;
  SeatAssignment assignment_;
  std::vector<Command> commands_;  // scheduled by the server
  std::vector<Event> events_;
  Tick last_event_tick_ = -1;

  // Kept only to reuse their memory.
  WorldState start_;
  QuantizedState received_;
  QuantizedState predicted_;
};

}  // namespace switchback
