// What a shot hits. The shapes here are for this query alone: they follow a vehicle's moving parts,
// and no body collides with them.
#pragma once

#include <functional>

#include "common/core/random.h"
#include "common/sim/world.h"

namespace switchback {

struct ShotResult {
  Vec3 end;
  const VehicleState* hit = nullptr;
  HitPoint on_hit;         // on what it hit
  bool at_driver = false;  // its line goes through the driver's head
};

using IsManned = std::function<bool(VehicleId)>;

// Along a line in the world. The shooter is not hit.
ShotResult trace_shot(const World& world, VehicleId shooter, const Vec3& from, const Vec3& to,
                      const IsManned& is_manned = {});
// Along the barrel, within the gun's spread.
ShotResult fire_gun(const World& world, const VehicleState& shooter, Random& random,
                    const IsManned& is_manned);

}  // namespace switchback
