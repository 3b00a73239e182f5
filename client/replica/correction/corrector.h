// Moves each vehicle on screen toward its target, and measures how far it was from the server's.
#pragma once

#include <span>
#include <vector>

#include "client/replica/prediction/replicated_vehicles.h"
#include "client/replica/settings.h"
#include "client/replica/view.h"

namespace switchback {

class Corrector {
 public:
  Corrector(const World& world, ReplicatedVehicles& vehicles, const ReplicaSettings& settings,
            ReplicaStatistics& statistics)
      : world_(world), vehicles_(vehicles), settings_(settings), statistics_(statistics) {}

  // The next correction puts every vehicle on its target.
  void resync() { resync_wanted_ = true; }
  // After each step. A chain of joined vehicles is corrected as one, in one band.
  void correct_predictions();
  // Compares each new sample with what was shown at its tick, and marks it as used.
  void measure_errors(Tick tick, VehicleId own_vehicle);
  std::span<const Reconciliation> reconciliations() const { return reconciliations_; }

 private:
  // What the worst placed vehicle of a chain calls for.
  struct ChainCorrection {
    CorrectionBand band = CorrectionBand::kIgnore;
    bool blending = false;
  };

  Correction correction_of(const Prediction& prediction, const ChainCorrection& chain) const;
  std::vector<ChainCorrection> classify_chains() const;
  void correct_prediction(Prediction& prediction, const ChainCorrection& chain) const;
  void rejoin_hitches();
  void measure_error(ReplicatedVehicle& vehicle, const Sample& sample, bool own);
  void update_latest_errors();

  const World& world_;
  ReplicatedVehicles& vehicles_;
  const ReplicaSettings& settings_;
  ReplicaStatistics& statistics_;
  bool resync_wanted_ = false;
  std::vector<Reconciliation> reconciliations_;
};

}  // namespace switchback
