// Damage in the step: it reports hits, and drives vehicles that are damaged, stunned, held or
// wrecked. What a hit does is decided between steps, by the server (damage_resolver.h).
#pragma once

#include <utility>
#include <vector>

#include "common/sim/gear_module.h"

namespace switchback {

class DamageModule final : public GearModule {
 public:
  static bool is_used_by(const SimBody& body) {
    return body.params().damage || body.params().momentum_keeping;
  }

  // Any vehicle can have a condition, as when a claw holds it.
  static bool drive(SimBody& body, const DriveContext& context) {
    if (!body.state->condition) return false;
    drive_impaired(body, context);
    return true;
  }
  void after_solve(StepData& step) override;

  void apply(const Change& change, WorldData& world) const override;
  void on_placed(VehicleState& vehicle, const VehicleState& before) const override {
    vehicle.condition = without_timed_effects(before.condition);
  }

 private:
  static void drive_impaired(SimBody& body, const DriveContext& context);
  // After a wreck's own forces. Does nothing once its script has played.
  static void apply_wreck_motion(const LevelCollision& level, SimBody& body, double dt);
  void limit_momentum_changes(StepData& step);

  std::vector<std::pair<const SimBody*, const ContactManifold*>> walls_;
};

}  // namespace switchback
