#include "common/sim/level_collision.h"

#include <utility>

#include "common/level/casts.h"

namespace switchback {

Vec3 PlatformMotion::next_velocity_at(const Vec3& point, const Vec3& rider, double dt) const {
  const Vec3 arm = rotate(from_rotation_vector(spin * dt), rider - frame.origin);
  return next_velocity + cross(spin, arm + (point - rider));
}

LevelCollision::LevelCollision(std::shared_ptr<const CompiledLevel> compiled)
    : compiled_(std::move(compiled)) {
  for (const TriangleTree& tree : compiled_->movers) movers_.push_back({tree});
}

void LevelCollision::set_time(Tick tick, double dt) {
  const double time = time_ = static_cast<double>(tick) * dt;
  for (std::size_t i = 0; i < movers_.size(); ++i) {
    const Mover& mover = data().movers[i];
    PlacedMover& placed = movers_[i];
    if (placed.tree.empty()) continue;
    placed.motion = {mover.pose_at(time).frame(), mover.velocity_at(time),
                     mover.velocity_at(time + dt), kUp * mover.spin};
    placed.bounds = world_bounds(placed.motion.frame, placed.tree.bounds())
                        .with(world_bounds(mover.pose_at(time + dt).frame(), placed.tree.bounds()));
  }
}

std::optional<double> LevelCollision::ground_height(Vec2 at) const {
  if (!data().terrain.covers(at)) return std::nullopt;
  double top = data().terrain.height_at(at);
  top = std::max(top, scenery().top_at(at).value_or(top));
  for (const PlacedMover& mover : movers_) {
    const Frame& frame = mover.motion.frame;
    const std::optional<double> deck = mover.tree.top_at(frame.to_local({at.x, at.y, 0}).xy());
    if (deck) top = std::max(top, *deck + frame.origin.z);
  }
  return top;
}

std::optional<double> LevelCollision::cast(const Vec3& from, const Vec3& to) const {
  std::optional<double> first =
      nearer_hit(cast_ray(terrain(), from, to), cast_ray(scenery(), from, to));
  for (const PlacedMover& mover : movers_) {
    const Frame& frame = mover.motion.frame;
    first = nearer_hit(first, cast_ray(mover.tree, frame.to_local(from), frame.to_local(to)));
  }
  return first;
}

bool LevelCollision::is_outside(const Vec3& position, double radius) const {
  const HeightGrid& grid = data().terrain;
  return !grid.covers(position.xy()) || position.z > 2 * kMaxLevelHeight ||
         position.z < grid.height_at(position.xy()) - radius;
}

}  // namespace switchback
