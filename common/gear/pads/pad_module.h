// Pads and pickups. A pad is a vehicle that nothing moves or touches, so it is replicated,
// predicted and recorded as any other. It sleeps while it cools down, since its state names the
// tick at which that ends.
#pragma once

#include "common/sim/gear_module.h"

namespace switchback {

class PadModule final : public GearModule {
 public:
  static bool is_used_by(const SimBody& body) { return !body.spec().is_solid; }

  void after_broadphase(StepData& step) override;
  static bool drive(SimBody& body, const DriveContext& /*context*/) { return is_used_by(body); }
  void after_integration(StepData& step) override;
};

}  // namespace switchback
