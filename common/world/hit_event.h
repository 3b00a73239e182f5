// Something that may do damage. A step only reports it, and a server decides what it does.
#pragma once

#include <cstdint>
#include <optional>

#include "common/core/ids.h"
#include "common/core/vec.h"
#include "common/gear/rails/state.h"

namespace switchback {

enum class HitType : std::uint8_t {
  kImpact,  // the amount is this tick's impulse, in N·s
  kScrape,  // the amount is the meters slid
  kDirect,  // by a harpoon, claw or bullet: as an impact of that amount, but none is harmless
  kShot,    // a gun went off, and there is no victim yet
};

// In one body's frame: where it met the other, and the direction toward the other.
struct HitPoint {
  Vec3 point;
  Vec3 outward;
};

struct HitEvent {
  HitType type = HitType::kImpact;
  VehicleId victim = kNoVehicle;
  VehicleId by = kNoVehicle;  // none for the level itself
  double amount = 0;
  HitPoint on_victim;
  HitPoint on_striker;
  bool by_tool = false;           // and so by no part of the striker's own shape
  std::optional<RailState> rail;  // that the victim was on
};

}  // namespace switchback
