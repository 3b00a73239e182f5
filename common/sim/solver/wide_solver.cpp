#include "common/sim/solver/wide_solver.h"

#include <algorithm>
#include <utility>

#include "common/core/assert.h"
#include "common/core/vectorized.h"

namespace switchback {
namespace {

// A search for a free lane starts no more than this many blocks from the end.
constexpr std::size_t kMaxLaneSearch = 256;

template <class T, class Get>
Quad3 gather_vectors(const LaneItems<T>& items, const Get& get) {
  return {gather(items, [&](const T& item) { return get(item).x; }),
          gather(items, [&](const T& item) { return get(item).y; }),
          gather(items, [&](const T& item) { return get(item).z; })};
}

// Along the sliding, or else anywhere across the normal.
Quad3 slide_direction(const Quad3& normal, const Quad3& velocity) {
  const Quad3 sliding = velocity - normal * dot(velocity, normal);
  const Quad3 across =
      choose(abs(normal.z) > 0.7, Quad3{0, -normal.z, normal.y}, Quad3{-normal.y, normal.x, 0});
  return normalized(choose(dot(sliding, sliding) > 1e-15, sliding, across), kForward);
}

}  // namespace

std::size_t WideSolver::index_for(SimBody& sim_body, std::span<SimBody> sim_bodies) {
  std::size_t& index = body_of_[static_cast<std::size_t>(&sim_body - sim_bodies.data())];
  if (index != 0) return index;
  index = bodies_.size();
  const BodyModel& model = sim_body.mass_properties();
  const double scale = model.mass / sim_body.solver_mass;
  const Basis& axes = sim_body.frame.axes;
  const auto spin_from = [&](const Vec3& axis) {
    return axes.to_world(component_product(axes.to_local(axis), model.inverse_inertia)) * scale;
  };
  bodies_.push_back({.origin = sim_body.frame.origin,
                     .motion = {sim_body.motion().velocity, sim_body.motion().angular_velocity},
                     .inverse_mass = model.inverse_mass * scale,
                     .inverse_inertia = {spin_from(kForward), spin_from(kLeft), spin_from(kUp)},
                     .sim_body = &sim_body});
  return index;
}

void WideSolver::schedule(ContactManifold& manifold, std::size_t first, std::size_t second) {
  while (first_open_ < blocks_.size() &&
         (blocks_[first_open_].used == kLanes || first_open_ + kMaxLaneSearch < blocks_.size())) {
    ++first_open_;
  }
  std::size_t at = std::max({first_open_, bodies_[first].free_at, bodies_[second].free_at});
  while (at < blocks_.size() && blocks_[at].used == kLanes) ++at;
  if (at == blocks_.size()) blocks_.emplace_back();
  Block& block = blocks_[at];
  block.manifolds[block.used] = &manifold;
  block.bodies[0][block.used] = first;
  block.bodies[1][block.used++] = second;
  block.points = std::max<std::size_t>(block.points, manifold.point_count);
  for (const std::size_t body : {first, second}) {
    if (bodies_[body].inverse_mass > 0) bodies_[body].free_at = at + 1;
  }
}

inline LaneItems<WideSolver::Body> WideSolver::side_of(const Block& block, std::size_t side) const {
  const auto& at = block.bodies[side];
  return {&bodies_[at[0]], &bodies_[at[1]], &bodies_[at[2]], &bodies_[at[3]]};
}

inline void WideSolver::make_row(const std::array<LaneItems<Body>, 2>& sides,
                                 const std::array<Quad3, 2>& arms, const QuadMask& in_use,
                                 const Quad3& direction, Row& row) {
  Quad inverse_mass = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const auto about = [&](Vec3 Basis::* axis) {
      return gather_vectors(sides[side],
                            [&](const Body& body) { return body.inverse_inertia.*axis; });
    };
    const Quad3 lever = cross(arms[side], direction) * (side == 0 ? 1 : -1);
    row.lever[side] = lever;
    row.turn[side] = about(&Basis::forward) * lever.x + about(&Basis::left) * lever.y +
                     about(&Basis::up) * lever.z;
    inverse_mass += gather(sides[side], &Body::inverse_mass) + dot(lever, row.turn[side]);
  }
  row.direction = direction;
  row.mass = choose(in_use & (inverse_mass > 0), 1 / inverse_mass, 0);
  row.impulse = 0;
}

inline void WideSolver::make_rows(Block& block, std::span<const ContactPoint> points,
                                  double error_reduction, double dt) {
  const std::array sides{side_of(block, 0), side_of(block, 1)};
  const auto manifold = [&](std::size_t lane) {
    return block.manifolds[std::min(lane, block.used - 1)];
  };
  block.friction = Quad::of([&](std::size_t lane) { return manifold(lane)->friction; });
  for (std::size_t i = 0; i < block.points; ++i) {
    const auto in_use = QuadMask::of(
        [&](std::size_t lane) { return lane < block.used && i < manifold(lane)->point_count; });
    const auto point_in = [&](std::size_t lane) {
      return &points[manifold(lane)->first_point + (in_use[lane] ? i : 0)];
    };
    const LaneItems<ContactPoint> own{point_in(0), point_in(1), point_in(2), point_in(3)};
    const std::array arms{gather(own, &ContactPoint::on_first) - gather(sides[0], &Body::origin),
                          gather(own, &ContactPoint::on_second) - gather(sides[1], &Body::origin)};
    const auto velocity_of = [&](std::size_t side) {
      return gather_vectors(sides[side], [](const Body& body) { return body.motion.velocity; }) +
             cross(gather_vectors(sides[side], [](const Body& body) { return body.motion.spin; }),
                   arms[side]);
    };
    const Quad3 normal = gather(own, &ContactPoint::normal);
    const Quad3 along = slide_direction(normal, velocity_of(0) - velocity_of(1));
    Point& point = points_[block.first_point + i];
    make_row(sides, arms, in_use, normal, point.normal);
    make_row(sides, arms, in_use, along, frictions_[block.first_point + i][0]);
    make_row(sides, arms, in_use, cross(along, normal), frictions_[block.first_point + i][1]);
    const Quad closing = (gather(own, &ContactPoint::gap) + kAllowedOverlap) * (1 / dt);
    point.min_speed = -max(closing, 0);
    point.push_speed = choose(in_use, max(-closing, 0) * error_reduction, 0);
    point.push_impulse = point.friction_limit = 0;
  }
}

template <bool Pushing>
void WideSolver::solve_block(const Block& block, Quad& largest) {
  constexpr Twist Body::* kPart = Pushing ? &Body::push : &Body::motion;
  const LaneItems<Body> a = side_of(block, 0);
  const LaneItems<Body> b = side_of(block, 1);
  const auto velocity = [](const Body& body) { return (body.*kPart).velocity; };
  const auto spin = [](const Body& body) { return (body.*kPart).spin; };
  const Quad inverse_mass = gather(a, &Body::inverse_mass) + gather(b, &Body::inverse_mass);
  Quad3 opening = gather_vectors(a, velocity) - gather_vectors(b, velocity);
  Quad3 spin_a = gather_vectors(a, spin);
  Quad3 spin_b = gather_vectors(b, spin);
  Quad3 linear_impulse{0, 0, 0};
  const auto solve_row = [&](const Row& row, const Quad& wanted, const Quad& min_impulse,
                             const Quad& max_impulse, Quad& impulse) {
    const Quad speed =
        dot(row.direction, opening) + (dot(row.lever[0], spin_a) + dot(row.lever[1], spin_b));
    const Quad after = clamp(impulse + (wanted - speed) * row.mass, min_impulse, max_impulse);
    const Quad change = after - impulse;
    impulse = after;
    linear_impulse = linear_impulse + row.direction * change;
    opening = opening + row.direction * inverse_mass * change;
    spin_a = spin_a + row.turn[0] * change;
    spin_b = spin_b + row.turn[1] * change;
    largest = max(largest, abs(change) / row.mass);  // a spare lane's 0 / 0 is never the greater
  };
  for (Point& point : std::span(points_).subspan(block.first_point, block.points)) {
    if constexpr (Pushing) {
      if (!any_lane(point.push_speed > 0)) continue;
      solve_row(point.normal, point.push_speed, 0, choose(point.push_speed > 0, Box::kFar, 0),
                point.push_impulse);
    } else {
      solve_row(point.normal, point.min_speed, 0, Box::kFar, point.normal.impulse);
    }
  }
  for (std::size_t i = block.first_point; !Pushing && i < block.first_point + block.points; ++i) {
    const Quad friction_limit = block.friction * points_[i].normal.impulse;
    if (!any_lane(friction_limit + points_[i].friction_limit > 0)) continue;
    points_[i].friction_limit = friction_limit;
    for (Row& row : frictions_[i]) solve_row(row, 0, -friction_limit, friction_limit, row.impulse);
  }
  for (std::size_t lane = 0; lane < block.used; ++lane) {
    Body& first = bodies_[block.bodies[0][lane]];
    Body& second = bodies_[block.bodies[1][lane]];
    first.*kPart = {velocity(first) + linear_impulse[lane] * first.inverse_mass, spin_a[lane]};
    second.*kPart = {velocity(second) - linear_impulse[lane] * second.inverse_mass, spin_b[lane]};
  }
}

template <bool Pushing>
void WideSolver::iterate(const SolverSettings& settings) {
  vectorized([&] {
    for (int pass = 0; pass < settings.iterations; ++pass) {
      Quad largest = 0;
      for (const Block& block : blocks_) solve_block<Pushing>(block, largest);
      if (!any_lane(largest > settings.settled_speed)) break;
    }
  });
}

void WideSolver::solve(std::span<SimBody> sim_bodies, std::span<ContactManifold* const> manifolds,
                       std::span<const ContactPoint> points, const SolverSettings& settings,
                       double dt) {
  body_of_.resize(sim_bodies.size());
  bodies_.assign(1, {});
  blocks_.clear();
  first_open_ = 0;
  for (ContactManifold* manifold : manifolds) {
    SB_ASSERT(manifold->type != ConstraintType::kBallJoint && manifold->joint == nullptr);
    const std::size_t first = index_for(*manifold->first, sim_bodies);
    std::size_t second = manifold->second != nullptr ? index_for(*manifold->second, sim_bodies) : 0;
    if (const PlatformMotion* mover = manifold->mover) {
      second = bodies_.size();
      bodies_.push_back({mover->frame.origin, {mover->next_velocity, mover->spin}});
    }
    schedule(*manifold, first, second);
  }
  std::size_t count = 0;
  for (Block& block : blocks_) block.first_point = std::exchange(count, count + block.points);
  points_.resize(std::max(count, points_.size()));
  frictions_.resize(points_.size());
  vectorized([&] {
    for (Block& block : blocks_) make_rows(block, points, settings.error_reduction, dt);
  });

  iterate<true>(settings);
  iterate<false>(settings);

  for (const Block& block : blocks_) {
    for (std::size_t lane = 0; lane < block.used; ++lane) {
      Impulses impulses{};
      for (std::size_t i = 0; i < block.points; ++i)
        impulses[i] = points_[block.first_point + i].normal.impulse[lane];
      block.manifolds[lane]->record_impulses(points, impulses);
    }
  }
  for (const Body& body : bodies_) {
    if (body.sim_body == nullptr) continue;
    body.sim_body->motion().velocity = body.motion.velocity;
    body.sim_body->motion().angular_velocity = body.motion.spin;
    body.sim_body->push_out_move = body.push.velocity * dt;
    body.sim_body->push_out_turn = body.push.spin * (dt / 2);
    body_of_[static_cast<std::size_t>(body.sim_body - sim_bodies.data())] = 0;
  }
}

}  // namespace switchback
