// Guns in the step: they reload and fire. The server finds what each shot hits (hitscan.h).
#pragma once

#include "common/sim/gear_module.h"

namespace switchback {

class GunModule final : public GearModule {
 public:
  static bool is_used_by(const SimBody& body) {
    return body.params().turret && body.params().turret->gun;
  }

  void after_solve(StepData& step) override;
  void apply(const Change& change, WorldData& world) const override;
};

}  // namespace switchback
