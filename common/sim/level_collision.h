// One world's view of a compiled level: its moving solids are where they are in that world's tick.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "common/core/box.h"
#include "common/core/tick.h"
#include "common/level/compiled_level.h"

namespace switchback {

struct Placement;

// How a moving solid, or a vehicle that another stands on, moves over one tick.
struct PlatformMotion {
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
  const TriangleTree& tree;
  PlatformMotion motion;
  Box bounds;  // over the tick
};

class LevelCollision {
 public:
  explicit LevelCollision(std::shared_ptr<const CompiledLevel> compiled);

  const std::shared_ptr<const CompiledLevel>& compiled() const { return compiled_; }
  const Level& data() const { return *compiled_->source; }
  const TerrainIndex& terrain() const { return compiled_->terrain; }
  const TriangleTree& scenery() const { return compiled_->scenery; }
  const std::vector<double>& softness() const { return compiled_->softness; }
  const std::vector<PlacedMover>& movers() const { return movers_; }

  // Places the movers for the step that starts at `tick`.
  void set_time(Tick tick, double dt);
  double time() const { return time_; }  // in seconds, at the start of the step
  // Of the topmost surface. Nothing outside the level.
  std::optional<double> ground_height(Vec2 at) const;
  // The share of the way at which a line first meets terrain or a solid.
  std::optional<double> cast(const Vec3& from, const Vec3& to) const;
  // Whether a vehicle here has left for good: beside, under or far above the terrain.
  bool is_outside(const Vec3& position, double radius) const;

 private:
  std::shared_ptr<const CompiledLevel> compiled_;
  std::vector<PlacedMover> movers_;
  double time_ = 0;
};

// A point of the map may have several floors, as in a tunnel or under a bridge. This is the nearest
// at or below the position's height, or with no height, the topmost. From inside a solid, it is
// that solid's top. Nothing outside the level.
std::optional<double> find_floor(const LevelCollision& level, const Position& at);

// The floor that a placement means.
std::optional<double> find_floor(const LevelCollision& level, const Placement& placement);

}  // namespace switchback
