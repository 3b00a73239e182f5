#include "common/sim/stage.h"

#include <utility>

#include "common/core/trig.h"
#include "common/level/casts.h"

namespace switchback {

Vec3 Carrier::next_velocity_at(const Vec3& point, const Vec3& rider, double dt) const {
  const Vec3 arm = rotate(from_rotation_vector(spin * dt), rider - frame.origin);
  return next_velocity + cross(spin, arm + (point - rider));
}

Stage::Stage(std::shared_ptr<const Level> level)
    : level_(std::move(level)), terrain_(level_->terrain), scenery_(level_->scenery) {
  for (const Mover& mover : level_->movers) movers_.push_back({TriangleTree(mover.mesh)});
  for (const Route& route : level_->routes) {
    for (const bool reverse : {false, true}) rails_.emplace_back(route, reverse);
  }
  for (std::size_t i = 0; i < level_->surfaces.size(); ++i) {
    const std::optional<double>& modulus = level_->surfaces[i].soil_modulus;
    if (!modulus) continue;
    softness_.resize(level_->surfaces.size());
    softness_[i] = square(trig::cube_root(level_->gravity / kGravity / *modulus));
  }
}

const RailLine* Stage::rail(std::size_t route, bool reverse) const {
  const std::size_t index = 2 * route + (reverse ? 1 : 0);
  return index < rails_.size() && rails_[index].length() > 0 ? &rails_[index] : nullptr;
}

void Stage::set_time(Tick tick, double dt) {
  const double time = time_ = static_cast<double>(tick) * dt;
  for (std::size_t i = 0; i < movers_.size(); ++i) {
    const Mover& mover = level_->movers[i];
    PlacedMover& placed = movers_[i];
    if (placed.tree.empty()) continue;
    placed.carrier = {mover.pose_at(time).frame(), mover.velocity_at(time),
                      mover.velocity_at(time + dt), kUp * mover.spin};
    placed.bounds = world_bounds(placed.carrier.frame, placed.tree.bounds())
                        .with(world_bounds(mover.pose_at(time + dt).frame(), placed.tree.bounds()));
  }
}

std::optional<double> Stage::ground_height(Vec2 at) const {
  if (!level_->terrain.covers(at)) return std::nullopt;
  double top = level_->terrain.height_at(at);
  top = std::max(top, scenery_.top_at(at).value_or(top));
  for (const PlacedMover& mover : movers_) {
    const Frame& frame = mover.carrier.frame;
    const std::optional<double> deck = mover.tree.top_at(frame.to_local({at.x, at.y, 0}).xy());
    if (deck) top = std::max(top, *deck + frame.origin.z);
  }
  return top;
}

std::optional<double> Stage::cast(const Vec3& from, const Vec3& to) const {
  std::optional<double> first = sooner(cast_ray(terrain_, from, to), cast_ray(scenery_, from, to));
  for (const PlacedMover& mover : movers_) {
    const Frame& frame = mover.carrier.frame;
    first = sooner(first, cast_ray(mover.tree, frame.to_local(from), frame.to_local(to)));
  }
  return first;
}

bool Stage::is_outside(const Vec3& position, double radius) const {
  const HeightGrid& grid = level_->terrain;
  return !grid.covers(position.xy()) || position.z > 2 * kMaxLevelHeight ||
         position.z < grid.height_at(position.xy()) - radius;
}

}  // namespace switchback
