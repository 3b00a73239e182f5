// Trailers: wheels that roll, and brake with the tug or while parked.
#pragma once

#include <vector>

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/trailer/trailer_data.h"
#include "common/vehicle/parts/wheel.h"

namespace switchback {

class Trailer : public KindDefaults<TrailerParams> {
 public:
  static constexpr std::optional<SeatRole> kDefaultSeat{};

  static void check(const Params& params, const VehicleParams& whole, Problems& problems);

  Trailer(const Params& params, const VehicleParams& whole);

  Outline outline(const Params& params, const BodyParams& body) const;
  State state_at(double speed) const;
  bool fits(const State& state) const;
  void aim(State& state, const Input& controls, double speed, double dt, Probes& probes) const;
  void step(State& state, StepContext& step) const;

 private:
  std::vector<Wheel> wheels_;
  bool has_leg_;  // then it is the first wheel
};

}  // namespace switchback
