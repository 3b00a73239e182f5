#include "common/sim/contact_finder.h"

#include "common/sim/terrain_contacts.h"

namespace switchback {
namespace {

SweptHull sweep(const Actor& actor, const Hull& hull, double dt) {
  const BodyState& body = actor.state->body;
  return {hull, actor.frame, body.velocity * dt, length(body.angular_velocity) * hull.radius * dt};
}

bool is_anchored(const Actor& actor) { return actor.model->vehicle.outline().anchored; }

}  // namespace

void ContactFinder::find_between(Actor& first, Actor& second, double dt, Collisions& found) {
  if (!first.active || (is_anchored(first) && is_anchored(second))) return;
  for (const Hull& first_hull : first.model->hulls) {
    const SweptHull one = sweep(first, first_hull, dt);
    const Box bounds = one.bounds();
    for (const Hull& second_hull : second.model->hulls) {
      const SweptHull other = sweep(second, second_hull, dt);
      if (bounds.overlaps(other.bounds())) collider_.collide(one, other, points_);
    }
  }
  const double friction =
      std::sqrt(first.model->vehicle.body().friction * second.model->vehicle.body().friction);
  found.add({.first = &first, .second = &second, .friction = friction}, points_);
  points_.clear();
}

void ContactFinder::find_with_level(const Stage& stage, Actor& actor, double dt,
                                    Collisions& found) {
  if (!actor.active || is_anchored(actor)) return;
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
    found.add({.first = &actor,
               .mover = mover,
               .friction = own_friction * level.surfaces[surface].friction},
              points_);
    points_.clear();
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
  if (!stage.scenery().empty() && !actor.passes_scenery) {
    for (const Hull& hull : hulls) collide_with_tree(stage.scenery(), {}, sweep(actor, hull, dt));
    close_with(nullptr);
  }
  if (actor.state->rail) return;  // its wheels keep it over the terrain
  for (const Hull& hull : hulls) {
    collide_with_terrain(stage.terrain(), sweep(actor, hull, dt), points_);
  }
  if (!points_.empty()) {
    surface = level.terrain.surface_at(points_.back().on_second.xy());
    close_with(nullptr);
  }
}

}  // namespace switchback
