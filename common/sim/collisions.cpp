#include "common/sim/collisions.h"

#include <algorithm>

#include "common/sim/terrain_contacts.h"

namespace switchback {
namespace {

constexpr std::size_t kMostPoints = 16;  // between one pair
constexpr double kSamePoint = 0.02;      // m

SweptHull sweep(const Actor& actor, const Hull& hull, double dt) {
  const BodyState& body = actor.state->body;
  return {hull, actor.frame, body.velocity * dt, length(body.angular_velocity) * hull.radius * dt};
}

bool is_anchored(const Actor& actor) { return actor.model->vehicle.outline().anchored; }

bool alike(const ContactPoint& a, const ContactPoint& b) {
  return length_squared(a.on_first - b.on_first) < kSamePoint * kSamePoint &&
         dot(a.normal, b.normal) > 0.999;
}

// Drops repeats, and past the limit the widest gaps. Returns how many are left at the front.
std::size_t thin_out(std::span<ContactPoint> points) {
  std::size_t kept = 0;
  for (const ContactPoint& point : points) {
    const auto front = points.first(kept);
    auto rival =
        std::ranges::find_if(front, [&](const auto& other) { return alike(point, other); });
    if (rival == front.end() && kept < kMostPoints) {
      points[kept++] = point;
      continue;
    }
    if (rival == front.end()) rival = std::ranges::max_element(front, {}, &ContactPoint::gap);
    if (point.gap < rival->gap) *rival = point;
  }
  return kept;
}

}  // namespace

void Collisions::find(const Stage& stage, std::span<Actor> actors, std::span<const BodyPair> pairs,
                      double dt) {
  points_.clear();
  touches_.clear();
  closed_points_ = 0;
  for (const BodyPair& pair : pairs) {
    Actor& first = actors[pair.first];
    Actor& second = actors[pair.second];
    if (!first.active || (is_anchored(first) && is_anchored(second))) continue;
    find_between(first, second, dt);
    const double friction =
        std::sqrt(first.model->vehicle.body().friction * second.model->vehicle.body().friction);
    close({.first = &first, .second = &second, .friction = friction});
  }
  // The solver favors what it meets last, and the level is what must not give way.
  for (Actor& actor : actors) {
    if (actor.active && !is_anchored(actor)) find_with_level(stage, actor, dt);
  }
}

void Collisions::find_between(const Actor& first, const Actor& second, double dt) {
  for (const Hull& first_hull : first.model->hulls) {
    const SweptHull one = sweep(first, first_hull, dt);
    const Box bounds = one.bounds();
    for (const Hull& second_hull : second.model->hulls) {
      const SweptHull other = sweep(second, second_hull, dt);
      if (bounds.overlaps(other.bounds())) collider_.collide(one, other, points_);
    }
  }
}

void Collisions::find_with_level(const Stage& stage, Actor& actor, double dt) {
  const std::vector<Hull>& hulls = actor.model->hulls;
  const Level& level = stage.level();
  const double own_friction = actor.model->vehicle.body().friction;
  std::uint8_t surface = 0;
  const auto collide_with_tree = [&](const TriangleTree& tree, const Frame& frame,
                                     const SweptHull& against) {
    const Box reach = local_bounds(frame, against.bounds());
    tree.for_each_in(reach, [&](const Triangle& triangle) {
      const auto& [a, b, c] = triangle.corners;
      const std::size_t before = points_.size();
      collider_.collide(against, {{frame.to_world(a), frame.to_world(b), frame.to_world(c)}},
                        points_);
      if (points_.size() > before) surface = triangle.surface;
    });
  };
  const auto close_with = [&](const Carrier* mover) {
    close({.first = &actor,
           .mover = mover,
           .friction = own_friction * level.surfaces[surface].friction});
  };

  for (const PlacedMover& mover : stage.movers()) {
    if (!mover.bounds.overlaps(actor.bounds)) continue;
    const Vec3 carried = mover.carrier.velocity_at(actor.frame.origin) * dt;
    for (const Hull& hull : hulls) {
      SweptHull swept = sweep(actor, hull, dt);
      swept.motion -= carried;
      swept.swing += length(mover.carrier.spin) * hull.radius * dt;
      collide_with_tree(mover.tree, mover.carrier.frame, swept);
    }
    close_with(&mover.carrier);
  }
  if (!stage.scenery().empty()) {
    for (const Hull& hull : hulls) collide_with_tree(stage.scenery(), {}, sweep(actor, hull, dt));
    close_with(nullptr);
  }
  if (actor.state->rail) return;  // its wheels keep it over the terrain
  for (const Hull& hull : hulls) {
    collide_with_terrain(stage.terrain(), sweep(actor, hull, dt), points_);
  }
  if (points_.size() > closed_points_) {
    surface = level.terrain.surface_at(points_.back().on_second.xy());
    close_with(nullptr);
  }
}

void Collisions::add(const Touch& touch, const ContactPoint& point) {
  points_.push_back(point);
  close(touch);
}

void Collisions::close(Touch touch) {
  if (points_.size() == closed_points_) return;
  const std::size_t count = thin_out(std::span(points_).subspan(closed_points_));
  touch.first_point = static_cast<std::uint32_t>(closed_points_);
  touch.point_count = static_cast<std::uint32_t>(count);
  touches_.push_back(touch);
  closed_points_ += count;
  points_.resize(closed_points_);
}

}  // namespace switchback
