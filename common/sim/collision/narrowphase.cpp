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

SweptHull sweep_past(const PlacedMover& mover, const SimBody& body, const Hull& hull, double dt) {
  SweptHull swept = sweep(body, hull, dt);
  swept.motion -= mover.motion.velocity_at(body.frame.origin) * dt;
  swept.swing += length(mover.motion.spin) * hull.radius * dt;
  return swept;
}

// Of the points that the thread has found.
void add_level_manifold(const LevelCollision& level, SimBody& body, const PlatformMotion* mover,
                        std::uint8_t surface, ManifoldList& found) {
  const BodyModel& own = body.mass_properties();
  found.add({.first = &body,
             .mover = mover,
             .friction = own.friction * level.data().surfaces[surface].friction,
             .restitution = own.restitution},
            thread_points());
  thread_points().clear();
}

// The terrain and the fixed solids are taken together, so that it rolls smoothly from one to the
// other.
void collide_sphere_with_level(const LevelCollision& level, SimBody& body, double dt,
                               ManifoldList& found) {
  thread_local std::vector<Triangle> triangles;
  const auto collide = [&](const SweptHull& swept, const PlatformMotion* mover) {
    const std::uint8_t surface = collide_sphere_with_triangles(swept, triangles, thread_points());
    add_level_manifold(level, body, mover, surface, found);
    triangles.clear();
  };
  const Hull& hull = body.model->hulls.front();
  for (const PlacedMover& mover : level.movers()) {
    if (!mover.bounds.overlaps(body.bounds)) continue;
    const SweptHull swept = sweep_past(mover, body, hull, dt);
    const Frame& frame = mover.motion.frame;
    mover.tree.for_each_in(local_bounds(frame, swept.bounds()), [&](const Triangle& triangle) {
      triangles.push_back(triangle.to_world(frame));
    });
    collide(swept, &mover.motion);
  }
  const SweptHull swept = sweep(body, hull, dt);
  level.scenery().for_each_in(swept.bounds(),
                              [&](const Triangle& triangle) { triangles.push_back(triangle); });
  const std::uint8_t ground = level.data().terrain.surface_at(body.frame.origin.xy());
  level.terrain().for_each_in(swept.bounds(), [&](const Triangle& triangle) {
    triangles.emplace_back(triangle).surface = ground;
  });
  collide(swept, nullptr);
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
  // The broadphase has already compared the bounds of whole bodies.
  const bool has_parts = first.model->hulls.size() + second.model->hulls.size() > 2;
  for (const Hull& first_hull : first.model->hulls) {
    const SweptHull own = sweep(first, first_hull, dt);
    const Box bounds = has_parts ? own.bounds() : Box{};
    for (const Hull& second_hull : second.model->hulls) {
      SweptHull other = sweep(second, second_hull, dt);
      if (has_parts && !bounds.overlaps(other.bounds())) continue;
      SweptHull one = own;
      if (moves_first)
        one.frame.origin += second.partner_shift(first, first_hull, second, second_hull);
      if (moves_second)
        other.frame.origin += first.partner_shift(second, second_hull, first, first_hull);
      (one.hull.is_sphere || other.hull.is_sphere ? collide_sphere : collide_hulls)(one, other,
                                                                                    points);
    }
  }
  if (points.empty()) return;
  const BodyModel& a = first.mass_properties();
  const BodyModel& b = second.mass_properties();
  found.add({.first = &first,
             .second = &second,
             .friction = std::sqrt(a.friction * b.friction),
             .restitution = std::max(a.restitution, b.restitution)},
            points);
  points.clear();
}

void collide_with_level(const LevelCollision& level, SimBody& body, double dt,
                        ManifoldList& found) {
  if (!body.active || body.spec().anchored) return;
  const std::vector<Hull>& hulls = body.model->hulls;
  if (hulls.front().is_sphere) return collide_sphere_with_level(level, body, dt, found);
  ContactPoints& points = thread_points();
  std::uint8_t surface = 0;
  const auto collide_with_tree = [&](const TriangleTree& tree, const Frame& frame,
                                     const SweptHull& against) {
    collide_with_mesh(against, {tree, frame, level.terrain()}, points, surface);
  };
  const auto add_manifold = [&](const PlatformMotion* mover) {
    add_level_manifold(level, body, mover, surface, found);
  };

  for (const PlacedMover& mover : level.movers()) {
    if (!mover.bounds.overlaps(body.bounds)) continue;
    for (const Hull& hull : hulls)
      collide_with_tree(mover.tree, mover.motion.frame, sweep_past(mover, body, hull, dt));
    add_manifold(&mover.motion);
  }
  if (!level.scenery().empty() && !body.ignores_scenery) {
    for (const Hull& hull : hulls) {
      const SweptHull swept = sweep(body, hull, dt);
      if (body.scenery_top >= swept.floor() || !body.bounds.contains(swept.bounds()))
        collide_with_tree(level.scenery(), {}, swept);
    }
    if (!points.empty()) add_manifold(nullptr);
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
