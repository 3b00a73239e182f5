// Keeps a camera out of a level's terrain, water and solids.
#pragma once

#include <memory>
#include <vector>

#include "common/level/triangle_tree.h"

namespace switchback::desktop {

class CameraCollision {
 public:
  // In meters. It is more than the corners of the picture's near plane are from the eye.
  static constexpr double kMargin = 0.5;

  // The level outlives this.
  explicit CameraCollision(const Level& level);

  const Level& level() const { return *level_; }
  // In simulated seconds, which place the level's movers.
  void set_time(double time) { time_ = time; }

  // The height of the terrain, or of the highest water or solid over it that is under `point`.
  double floor_under(const Vec3& point) const;
  // The meters from `from` toward `to` that keep the margin from solids. A lone post is no
  // obstacle, or every tree would make the camera jump.
  double clear_distance(const Vec3& from, const Vec3& to) const;
  // The same toward walls alone, however low: not the ground, a ramp or a ceiling.
  double distance_to_wall(const Vec3& from, const Vec3& to) const;
  // Where a camera gets by a step: along any wall that it meets, and over the floor.
  Vec3 slide(Vec3 from, const Vec3& step) const;

 private:
  Vec3 lifted(const Vec3& from) const;
  // Meters along the unit vector `direction` to the first solid, and at most `limit`.
  double cast(const Vec3& from, const Vec3& direction, double limit) const;

  const Level* level_;
  std::unique_ptr<const Mesh> visible_;
  TriangleTree scenery_;
  std::vector<TriangleTree> movers_;
  double time_ = 0;
};

}  // namespace switchback::desktop
