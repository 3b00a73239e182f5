// What drivers work out once about a level, and share.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "common/level/level.h"
#include "common/level/triangle_tree.h"

namespace switchback {

class DrivingLine;

// The ground at a place.
struct Footing {
  double height = 0;
  double friction = 1;
  double rolling_resistance = 0;
};

class Atlas {
 public:
  explicit Atlas(const Level& level);

  // The route of the level's race, or else its first. Null when it has no route.
  const std::shared_ptr<const DrivingLine>& race_line() const { return race_line_; }
  // The longest route, with a circuit counting double; an open one runs there and back. Null when
  // no route is worth driving.
  const std::shared_ptr<const DrivingLine>& cruise_line() const { return cruise_line_; }

  // The highest terrain or fixed solid under a point, so a bridge overhead does not count. `level`
  // is the one that the atlas was made from.
  Footing footing(const Level& level, const Vec3& point) const;

  // Calls `visit` with the corners of each face of a solid, too steep to drive up, that may be in a
  // box at a time.
  template <class Visit>
  void for_each_wall(const Box& box, double time, const Visit& visit) const {
    walls_.for_each_in(box, [&](const Triangle& wall) { visit(wall.corners); });
    for (const MovingWalls& mover : movers_) {
      const Frame frame = mover.motion.pose_at(time).frame();
      mover.walls.for_each_in(local_bounds(frame, box), [&](const Triangle& wall) {
        const auto& [a, b, c] = wall.corners;
        visit(std::array{frame.to_world(a), frame.to_world(b), frame.to_world(c)});
      });
    }
  }
  bool wall_between(const Vec3& from, const Vec3& to, double time) const;

 private:
  struct MovingWalls {
    Mover motion;  // with no mesh
    TriangleTree walls;
  };

  std::shared_ptr<const DrivingLine> race_line_;
  std::shared_ptr<const DrivingLine> cruise_line_;
  TriangleTree walls_;
  TriangleTree floors_;
  std::vector<MovingWalls> movers_;
};

}  // namespace switchback
