// Boost, jumps and grip on walls. Each is an impulse at the center of mass that the vehicle's own
// step is told of, so that its tires and springs answer within the tick.
#pragma once

#include "common/sim/gear_module.h"

namespace switchback {

class StuntModule final : public GearModule {
 public:
  static bool is_used_by(const SimBody& body) { return body.state->stunts.has_value(); }

  void before_driving(StepData& step) override;

  void apply(const Change& change, WorldData& world) const override;
  void on_placed(VehicleState& vehicle, const VehicleState& before) const override {
    if (before.stunts) vehicle.stunts = {.boost = before.stunts->boost};
  }
  void fit_to_model(VehicleState& vehicle, const VehicleParams& params) const override;
};

}  // namespace switchback
