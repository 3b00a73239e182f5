// Trailers: wheels that roll, and brake with the tug or while parked.
#pragma once

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/trailer/trailer_data.h"

namespace switchback {

class Trailer : public KindOnWheels<TrailerParams> {
 public:
  static constexpr std::optional<SeatRole> kDefaultSeat{};

  static void check(const Params& params, const VehicleParams& whole, Problems& problems);

  Trailer(const Params& params, const VehicleParams& whole);

  VehicleSpec spec(const Params& params, const BodyParams& body) const;
  void step(State& state, StepContext& step) const;

 private:
  bool has_leg_;  // then it is the first wheel
};

}  // namespace switchback
