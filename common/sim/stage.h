// A level made ready for queries, with its moving solids where they are in one tick.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "common/core/box.h"
#include "common/core/tick.h"
#include "common/level/level.h"
#include "common/level/rail_line.h"
#include "common/level/terrain_index.h"
#include "common/level/triangle_tree.h"

namespace switchback {

// How something that carries a vehicle moves over one tick.
struct Carrier {
  Frame frame;  // at the start
  Vec3 velocity;
  Vec3 next_velocity;  // at the end
  Vec3 spin;

  Vec3 velocity_at(const Vec3& point) const { return velocity + cross(spin, point - frame.origin); }
  // Of a point that is fixed to a rider. A rider's step keeps the lever arms that it started with,
  // so only its center may be carried on to where it will be.
  Vec3 next_velocity_at(const Vec3& point, const Vec3& rider, double dt) const;
};

struct PlacedMover {
  TriangleTree tree;
  Carrier carrier;
  Box bounds;  // over the tick
};

class Stage {
 public:
  explicit Stage(std::shared_ptr<const Level> level);

  const Level& level() const { return *level_; }
  const std::shared_ptr<const Level>& shared_level() const { return level_; }
  const TerrainIndex& terrain() const { return terrain_; }
  const TriangleTree& scenery() const { return scenery_; }
  const std::vector<PlacedMover>& movers() const { return movers_; }
  // For each surface, what a probe's sinkage is multiplied by. Empty if no surface is soft.
  const std::vector<double>& softness() const { return softness_; }
  // Null unless there is such a route, and it leads somewhere.
  const RailLine* rail(std::size_t route, bool reverse) const;

  // Places the movers for the step that starts at `tick`.
  void set_time(Tick tick, double dt);
  double time() const { return time_; }  // in seconds, at the start of the step
  // The topmost.
  std::optional<double> ground_height(Vec2 at) const;
  // The share of the way at which a line first meets terrain or a solid.
  std::optional<double> cast(const Vec3& from, const Vec3& to) const;
  // Whether a vehicle here has left for good: beside, under or far above the terrain.
  bool is_outside(const Vec3& position, double radius) const;

 private:
  std::shared_ptr<const Level> level_;
  TerrainIndex terrain_;
  TriangleTree scenery_;
  std::vector<PlacedMover> movers_;
  std::vector<RailLine> rails_;  // each route forward, then in reverse
  std::vector<double> softness_;
  double time_ = 0;
};

}  // namespace switchback
