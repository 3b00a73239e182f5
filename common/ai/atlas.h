// The AI drivers' shared map of a level's lines, walls and floors. The level must outlive it.
#pragma once

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "common/level/level.h"
#include "common/level/triangle_tree.h"

namespace switchback {

class DrivingLine;

// The ground at a place.
struct GroundInfo {
  double height = 0;
  double friction = 1;  // times the level's gravity, as a share of the Earth's
  double rolling_resistance = 0;
};

class Atlas {
 public:
  explicit Atlas(const Level& level);

  // The route of the level's course, or else its first. Null when it has no route.
  const std::shared_ptr<const DrivingLine>& race_line() const { return race_line_; }
  // The longest route, with a circuit counting double; an open one runs there and back. Null when
  // no route is worth driving.
  const std::shared_ptr<const DrivingLine>& cruise_line() const { return cruise_line_; }

  // The highest terrain or fixed solid under a point, so a bridge overhead does not count. `level`
  // is the one that the atlas was made from.
  GroundInfo ground_under(const Level& level, const Vec3& point) const;

  // Calls `visit` with the corners of each face of a solid, too steep to drive up, that may be in a
  // box at a time.
  template <class Visit>
  void for_each_wall(const Box& box, double time, const Visit& visit) const {
    walls_.for_each_in(box, [&](const Triangle& wall) { visit(wall.corners); });
    for (const auto& [mover, walls] : mover_walls_) {
      const Frame frame = mover->pose_at(time).frame();
      walls.for_each_in(local_bounds(frame, box), [&](const Triangle& wall) {
        const auto& [a, b, c] = wall.corners;
        visit(std::array{frame.to_world(a), frame.to_world(b), frame.to_world(c)});
      });
    }
  }
  bool wall_between(const Vec3& from, const Vec3& to, double time) const;

 private:
  std::shared_ptr<const DrivingLine> race_line_;
  std::shared_ptr<const DrivingLine> cruise_line_;
  std::shared_ptr<const Mesh> with_plants_;  // the scenery, if the level has solid plants
  // Apart, unlike the compiled level's, so that a probe never visits the ground.
  TriangleTree walls_;
  TriangleTree floors_;
  std::vector<std::pair<const Mover*, TriangleTree>> mover_walls_;
};

}  // namespace switchback
