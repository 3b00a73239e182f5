// Guns in the step: they reload and fire. The server finds what each shot hits (hitscan.h).
#pragma once

#include <algorithm>

#include "common/sim/gear_module.h"

namespace switchback {

class GunModule final : public GearModule {
 public:
  static bool is_used_by(const SimBody& body) {
    return body.params().turret && body.params().turret->gun;
  }

  void after_solve(StepData& step) override {
    for (const std::uint32_t index : users) {
      SimBody& body = step.bodies[index];
      if (!body.active) continue;
      VehicleState& vehicle = *body.state;
      // What is left of the tick counts toward the next shot, so the rate holds at any tick rate.
      double reload = vehicle.turret.reload - step.dt;
      if (reload < 1e-6 && vehicle.controls.fire && !vehicle.is_wrecked()) {
        reload = body.params().turret->gun->reload_s +
                 (vehicle.turret.reload > 0 ? std::min(reload, 0.0) : 0);
        step.world->hits.push_back({.type = HitType::kShot, .by = vehicle.id});
      }
      vehicle.turret.reload = static_cast<float>(std::max(reload, 0.0));
      body.outcome.busy |= reload > 0;
    }
  }

  void apply(const Change& change, WorldData& world) const override {
    if (const auto* shot = std::get_if<Shot>(&change)) {
      world.queued_events.push_back({0, EventType::kShot, shot->vehicle, shot->hit, shot->end});
    }
  }
};

}  // namespace switchback
