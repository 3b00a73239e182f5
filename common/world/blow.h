// Something that may do damage. A step only reports it, and a server judges it.
#pragma once

#include <cstdint>
#include <optional>

#include "common/core/ids.h"
#include "common/core/vec.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

enum class BlowType : std::uint8_t {
  kImpact,  // the amount is this tick's impulse, in N·s
  kScrape,  // the amount is the meters slid
  kWound,   // by a harpoon or a claw, and worth an impact of that amount, none of it harmless
  kShot,    // a gun went off, and there is no victim yet
};

// In one body's frame: where it met the other, and the way toward that.
struct Spot {
  Vec3 point;
  Vec3 outward;
};

struct Blow {
  BlowType type = BlowType::kImpact;
  VehicleId victim = kNoVehicle;
  VehicleId by = kNoVehicle;  // none for the level itself
  double amount = 0;
  Spot on_victim;
  Spot on_striker;
  bool by_tool = false;           // and so by no part of the striker's own shape
  std::optional<RailState> rail;  // that the victim was on
};

}  // namespace switchback
