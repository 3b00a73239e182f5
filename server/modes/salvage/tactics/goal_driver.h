// Drives for a behavior that may change its mind in any tick, without planning anew in each.
#pragma once

#include <cstdint>

#include "common/ai/navigation/go_to.h"
#include "server/modes/salvage/tactics/tactical_map.h"

namespace switchback {

class GoalDriver {
 public:
  // The tactical map outlives it.
  GoalDriver(TacticalMap& map, std::uint64_t seed);

  // Call one of these once a tick. Speeds are in m/s.
  Input go(const VehicleState& own, Destination to, double speed);
  Input stand(const VehicleState& own);

  // Whether it has found no way to the last destination.
  bool has_no_path() const { return order_.stage() == GoTo::Stage::kFailed; }
  const Driver& driver() const { return order_.driver(); }

 private:
  bool should_redirect(const VehicleState& own, const Destination& to) const;
  Input drive(const VehicleState& own);

  TacticalMap* map_;
  GoTo order_;
  bool standing_ = true;
  // Seconds.
  double since_directed_ = 0;
  double helpless_for_ = 0;
};

}  // namespace switchback
