// Makes the lists of vehicles and ghosts that the caller draws.
#pragma once

#include <span>
#include <vector>

#include "client/replica/prediction/replicated_vehicles.h"
#include "client/replica/settings.h"
#include "client/replica/view.h"

namespace switchback {

class Presenter {
 public:
  Presenter(const World& world, ReplicatedVehicles& vehicles, const ReplicaSettings& settings)
      : world_(world), vehicles_(vehicles), settings_(settings) {}

  // After each tick's corrections.
  void update(Tick tick);
  // In order of id.
  std::span<const ShownVehicle> shown() const { return shown_; }
  // Null if it is not shown.
  const ShownVehicle* find(VehicleId id);
  std::span<const Ghost> ghosts() const { return ghosts_; }

 private:
  VehicleState state_in_past(const ReplicatedVehicle& vehicle) const;
  void drop_passed_samples(ReplicatedVehicle& vehicle) const;
  void show(const ReplicatedVehicle& vehicle, const Sample& latest, ShownVehicle& shown) const;
  void add_ghost(const Prediction& prediction, const Sample& latest);
  void close_hitches();
  void close_holds();

  const World& world_;
  ReplicatedVehicles& vehicles_;
  const ReplicaSettings& settings_;
  Tick tick_ = 0;
  std::vector<ShownVehicle> shown_;
  std::vector<ShownVehicle> shown_before_;
  std::vector<Ghost> ghosts_;
};

}  // namespace switchback
