// Free driving: no rules, and opponents cruise.
#pragma once

#include "common/ai/driver.h"
#include "server/modes/mode.h"

namespace switchback {

class FreeMode final : public Mode {
 public:
  void update() override {}
  void end() override {}
  void instruct(Driver& driver, const Opponent& /*opponent*/) override {
    driver.roam(Behavior::kCruise);
  }
  bool admits(ModelId /*model*/) const override { return true; }
  bool claims(VehicleId /*vehicle*/) const override { return false; }
};

}  // namespace switchback
