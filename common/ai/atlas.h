// What drivers work out once about a level, and share.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "common/level/level.h"
#include "common/level/triangle_tree.h"

namespace switchback {

class DrivingLine;

class Atlas {
 public:
  explicit Atlas(const Level& level);

  // The route of the level's race, or else its first. Null when it has no route.
  const std::shared_ptr<const DrivingLine>& race_line() const { return race_line_; }
  // The longest route, with a circuit counting double; an open one runs there and back. Null when
  // no route is worth driving.
  const std::shared_ptr<const DrivingLine>& cruise_line() const { return cruise_line_; }

  // The share of the way from `from` to `to` at which a face of a solid, too steep to drive up,
  // stands in the way at `time`.
  std::optional<double> wall_between(const Vec3& from, const Vec3& to, double time) const;

 private:
  struct MovingWalls {
    Mover motion;  // with no mesh
    TriangleTree walls;
  };

  std::shared_ptr<const DrivingLine> race_line_;
  std::shared_ptr<const DrivingLine> cruise_line_;
  TriangleTree walls_;
  std::vector<MovingWalls> movers_;
};

}  // namespace switchback
