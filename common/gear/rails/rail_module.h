// Rail traffic: a route carries the vehicle along, and its wheels only say where the ground is.
// It stays a body of its own mass all the while, so whatever hits it meets the right momentum.
#pragma once

#include "common/sim/gear_module.h"

namespace switchback {

class RailModule final : public GearModule {
 public:
  static bool is_used_by(const SimBody& body) { return body.state->rail.has_value(); }

  static bool drive(SimBody& body, const DriveContext& context) {
    return is_used_by(body) && follow_rail(context.level, body, context.dt);
  }
  // Takes off its rail each vehicle that was hit, driven onto or tied to something in this tick.
  void after_integration(StepData& step) override;

  void apply(const Change& change, WorldData& world) const override;
  // Its own suspension poses its wheels.
  void before_inspection(SimBody& copy, const WorldData& /*world*/) const override {
    copy.state->rail.reset();
  }

 private:
  // Of its controls it obeys the brake and the aim. Returns false, having only taken it off the
  // rail, if the throttle is pressed, or if it is at the rail's end, far from it or long in the
  // air.
  static bool follow_rail(const LevelCollision& level, SimBody& body, double dt);
};

}  // namespace switchback
