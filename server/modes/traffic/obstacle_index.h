// What stands in a lane, found through a grid so that a query costs the same among any number.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "common/level/rail_line.h"
#include "common/sim/world.h"

namespace switchback {

struct Lane {
  const RailLine& line;
  double offset = 0;  // to the right
};

struct Blocker {
  const VehicleState* vehicle = nullptr;
  double room = 0;   // m from the nose of the one that looks
  double speed = 0;  // along the lane, and at least 0
};

// It holds for the world as it is, until a vehicle is added or removed.
class ObstacleIndex {
 public:
  explicit ObstacleIndex(const World& world);

  // The first vehicle within `reach` of the nose of one that is at `along`, or about to cross
  // there. Anything with under a tenth of its mass is not worth stopping for.
  std::optional<Blocker> ahead_of(const VehicleState& own, const Lane& lane, double along,
                                  double reach) const;
  // Whether no vehicle but `own` comes within `radius` of a place.
  bool is_clear(Vec2 at, double radius, VehicleId own) const;

 private:
  using Cell = std::pair<std::int32_t, std::int32_t>;

  std::vector<const VehicleState*> around(Vec2 at, double radius, VehicleId own) const;

  const World& world_;
  std::vector<std::pair<Cell, const VehicleState*>> by_cell_;
  double largest_radius_ = 0;
};

}  // namespace switchback
