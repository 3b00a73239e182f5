// Tracked vehicles, steered by how the torque is split between two rows of road wheels.
#pragma once

#include <array>
#include <vector>

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/tank/tank_data.h"
#include "common/vehicle/parts/coupling.h"

namespace switchback {

class Tank : public KindOnWheels<TankParams> {
 public:
  static void check(const Params& params, const VehicleParams& whole, Problems& problems);
  static void check_plausibility(const Params& params, const VehicleParams& whole,
                                 Problems& warnings);

  Tank(const Params& params, const VehicleParams& whole);

  VehicleSpec spec(const Params& params, const BodyParams& body) const;
  static VehicleReadout readout(const Params& params, const ReadoutContext& context);
  void step(State& state, StepContext& step) const;

 private:
  // Left, then right.
  using Pair = std::array<double, 2>;

  Pair torques(const Input& controls, double speed) const;
  void add_track_drive(const Input& controls, double dt, Couplings& couplings) const;

  TrackParams tracks_;
  std::vector<bool> loses_grip_in_turns_;
  std::array<Shaft, 2> sides_{};
  std::vector<Shaft> links_;  // a track makes each road wheel turn with the one ahead of it
};

}  // namespace switchback
