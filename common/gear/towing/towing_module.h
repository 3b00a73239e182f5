// Hitches and tow ropes: making and dropping them, and keeping a chain together.
#pragma once

#include <span>
#include <vector>

#include "common/sim/gear_module.h"

namespace switchback {

class TowingModule final : public GearModule {
 public:
  static bool is_used_by(const SimBody& body) {
    const Input& now = body.state->controls;
    return body.state->tow.tug != kNoVehicle || now.hitch != body.last_controls.hitch ||
           now.rope != body.last_controls.rope;
  }

  // Acts on the drivers' presses, then finds the tick's links and readies the bodies in them.
  void after_broadphase(StepData& step) override;
  void add_constraints(StepData& step) override;
  // The solver matches velocities at a hitch, which on a curve still opens it a little. This closes
  // it, and draws a newly hitched trailer in.
  void after_integration(StepData& step) override;

  void apply(const Change& change, WorldData& world) const override;
  void detach(VehicleState& vehicle, VehicleId other) const override;
  void before_inspection(SimBody& copy, const WorldData& world) const override;

 private:
  struct Link {
    SimBody* towed;
    SimBody* tug;
    SimBody* head;  // of the chain
    int depth;      // 1 just behind the head
  };

  void find_links(std::vector<BodyPair>& joined);
  void press_hitch(SimBody& driver);
  void press_rope(SimBody& driver);
  // Joins the nearest free vehicle in reach, if there is one.
  bool join_nearest(SimBody& tug, TowLink link, double reach);
  SimBody* follower(const SimBody& tug, TowLink link) const;
  void shift_mass() const;

  std::span<SimBody> bodies_;
  std::vector<Link> links_;  // in order of depth
};

}  // namespace switchback
