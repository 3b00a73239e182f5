#include "common/sim/collision/narrowphase.h"

namespace switchback {
namespace {

SweptHull sweep(const SimBody& body, const Hull& hull, double dt) {
  const BodyState& motion = body.motion();
  return {hull, body.frame, motion.velocity * dt,
          length(motion.angular_velocity) * hull.radius * dt};
}

// Empty between uses.
ContactPoints& thread_points() {
  thread_local ContactPoints points;
  return points;
}

}  // namespace

void collide_bodies(SimBody& first, SimBody& second, double dt, ManifoldList& found) {
  if (!first.active || (first.spec().anchored && second.spec().anchored)) return;
  const bool moves_first = second.joined_to == &first;
  const bool moves_second = first.joined_to == &second;
  if ((moves_first && second.partner_shift == nullptr) ||
      (moves_second && first.partner_shift == nullptr)) {
    return;
  }
  ContactPoints& points = thread_points();
  for (const Hull& first_hull : first.model->hulls) {
    const SweptHull own = sweep(first, first_hull, dt);
    const Box bounds = own.bounds();
    for (const Hull& second_hull : second.model->hulls) {
      SweptHull other = sweep(second, second_hull, dt);
      if (!bounds.overlaps(other.bounds())) continue;
      SweptHull one = own;
      if (moves_first)
        one.frame.origin += second.partner_shift(first, first_hull, second, second_hull);
      if (moves_second)
        other.frame.origin += first.partner_shift(second, second_hull, first, first_hull);
      collide_hulls(one, other, points);
    }
  }
  const double friction =
      std::sqrt(first.mass_properties().friction * second.mass_properties().friction);
  found.add({.first = &first, .second = &second, .friction = friction}, points);
  points.clear();
}

void collide_with_level(const LevelCollision& level, SimBody& body, double dt,
                        ManifoldList& found) {
  if (!body.active || body.spec().anchored) return;
  const std::vector<Hull>& hulls = body.model->hulls;
  const double own_friction = body.mass_properties().friction;
  ContactPoints& points = thread_points();
  std::uint8_t surface = 0;
  const auto collide_with_tree = [&](const TriangleTree& tree, const Frame& frame,
                                     const SweptHull& against) {
    const Box reach = local_bounds(frame, against.bounds());
    const PlacedMesh mesh{tree, frame, level.terrain()};
    tree.for_each_in(reach, [&](const Triangle& triangle) {
      const std::size_t before = points.size();
      collide_with_triangle(against, triangle.to_world(frame), mesh, points);
      if (points.size() > before) surface = triangle.surface;
    });
  };
  const auto add_manifold = [&](const PlatformMotion* mover) {
    found.add({.first = &body,
               .mover = mover,
               .friction = own_friction * level.data().surfaces[surface].friction},
              points);
    points.clear();
  };

  for (const PlacedMover& mover : level.movers()) {
    if (!mover.bounds.overlaps(body.bounds)) continue;
    const Vec3 carried = mover.motion.velocity_at(body.frame.origin) * dt;
    for (const Hull& hull : hulls) {
      SweptHull swept = sweep(body, hull, dt);
      swept.motion -= carried;
      swept.swing += length(mover.motion.spin) * hull.radius * dt;
      collide_with_tree(mover.tree, mover.motion.frame, swept);
    }
    add_manifold(&mover.motion);
  }
  if (!level.scenery().empty() && !body.ignores_scenery) {
    for (const Hull& hull : hulls) collide_with_tree(level.scenery(), {}, sweep(body, hull, dt));
    add_manifold(nullptr);
  }
  if (body.near_steep_face) {
    collide_tires(level, body, dt, points, surface);
    add_manifold(nullptr);
  }
  if (body.is_guided) return;
  for (const Hull& hull : hulls) {
    collide_with_terrain(level.terrain(), sweep(body, hull, dt), points);
  }
  if (!points.empty()) {
    surface = level.data().terrain.surface_at(points.back().on_second.xy());
    add_manifold(nullptr);
  }
}

}  // namespace switchback
