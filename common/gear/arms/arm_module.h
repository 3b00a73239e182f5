// Cranes and harpoons. For one tick each tool is a body of its own, after all the vehicles, and
// then it is stored back in its owner's state.
#pragma once

#include <vector>

#include "common/gear/arms/active_arm.h"
#include "common/sim/gear_module.h"

namespace switchback {

class ArmModule final : public GearModule {
 public:
  static bool is_used_by(const SimBody& body) { return !body.params().arms.empty(); }

  // Adds the tools to the bodies.
  void before_broadphase(StepData& step) override;
  // Applies the controls, and makes and breaks holds.
  void after_broadphase(StepData& step) override;
  // Applies the servos' forces first, so that the tires feel them.
  void before_driving(StepData& step) override;
  void add_constraints(StepData& step) override;
  // Stores the tools.
  void after_integration(StepData& step) override;

  void detach(VehicleState& vehicle, VehicleId other) const override;
  void fit_to_model(VehicleState& vehicle, const VehicleParams& params) const override;

 private:
  void find_loads(std::span<SimBody> vehicles);
  void shift_mass();
  void return_weight(double dt);

  std::vector<ActiveArm> arms_;
  std::vector<VehicleState> tools_;
  std::vector<BodyPair> by_tool_;  // each tool, with a vehicle near it
  std::vector<SimBody*> near_;
};

}  // namespace switchback
