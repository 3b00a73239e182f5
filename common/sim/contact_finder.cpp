#include "common/sim/contact_finder.h"

#include "common/sim/terrain_contacts.h"
#include "common/sim/tire_contacts.h"
#include "common/sim/towing.h"

namespace switchback {
namespace {

constexpr double kCabClearance = 0.5;  // m, for a trailer that pitches against its tractor

SweptHull sweep(const Actor& actor, const Hull& hull, double dt) {
  const BodyState& body = actor.state->body;
  return {hull, actor.frame, body.velocity * dt, length(body.angular_velocity) * hull.radius * dt};
}

bool is_anchored(const Actor& actor) { return actor.model->vehicle.outline().anchored; }

bool is_hitched_to(const Actor& towed, const Actor& tug) {
  const TowState& tow = towed.state->tow;
  return !towed.is_tool && !tug.is_tool && tow.tug == tug.state->id &&
         tow.link == TowLink::kHitch &&
         can_tow(tug.model->vehicle.outline(), towed.model->vehicle.outline(), tow.link);
}

// A fifth wheel lies inside the tractor's box, so a trailer in line overlaps that box. Only the cab
// can stop it, and the box stands for the cab once it is moved ahead of where the trailer swings.
// Returns that move, or none for hulls that are apart in line.
Vec3 move_to_cab(const Actor& tug, const Hull& tug_hull, const Actor& towed,
                 const Hull& towed_hull) {
  const Vec3 hitch = tug.model->vehicle.outline().hitch.value();
  const Vec3 coupler = towed.model->vehicle.outline().coupler.value();
  const Box own{towed_hull.bounds.min - coupler, towed_hull.bounds.max - coupler};
  if (!tug_hull.bounds.overlaps({own.min + hitch, own.max + hitch})) return {};
  const double swing = length(Vec2{std::max(own.max.x, 0.0), std::max(-own.min.y, own.max.y)});
  return tug.frame.axes.forward * (hitch.x + swing + kCabClearance - tug_hull.bounds.min.x);
}

}  // namespace

void ContactFinder::find_between(Actor& first, Actor& second, double dt, Collisions& found) {
  if (!first.active || (is_anchored(first) && is_anchored(second))) return;
  const bool first_tows = is_hitched_to(second, first);
  const bool second_tows = is_hitched_to(first, second);
  for (const Hull& first_hull : first.model->hulls) {
    const SweptHull own = sweep(first, first_hull, dt);
    const Box bounds = own.bounds();
    for (const Hull& second_hull : second.model->hulls) {
      SweptHull other = sweep(second, second_hull, dt);
      if (!bounds.overlaps(other.bounds())) continue;
      SweptHull one = own;
      if (first_tows) one.frame.origin += move_to_cab(first, first_hull, second, second_hull);
      if (second_tows) other.frame.origin += move_to_cab(second, second_hull, first, first_hull);
      collider_.collide(one, other, points_);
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
    const PlacedMesh mesh{tree, frame, stage.terrain()};
    tree.for_each_in(reach, [&](const Triangle& triangle) {
      const auto& [a, b, c] = triangle.corners;
      const std::size_t before = points_.size();
      collider_.collide(against, {{frame.to_world(a), frame.to_world(b), frame.to_world(c)}}, mesh,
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
  if (actor.near_steep_face) {
    collide_tires(stage, actor, dt, points_, surface);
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
