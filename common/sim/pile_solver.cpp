#include "common/sim/pile_solver.h"

#include <algorithm>
#include <utility>

#include "common/core/vectorized.h"

namespace switchback {
namespace {

// A search for a free lane starts no more than this many blocks from the end.
constexpr std::size_t kLongestSearch = 256;

template <class T, class Get>
Quad3 gather_vectors(const Four<T>& items, const Get& get) {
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

std::size_t PileSolver::enter(Actor& actor, std::span<Actor> actors) {
  std::size_t& index = body_of_[static_cast<std::size_t>(&actor - actors.data())];
  if (index != 0) return index;
  index = bodies_.size();
  const BodyModel& model = actor.model->vehicle.body();
  const double scale = model.mass / actor.solver_mass;
  const Basis& axes = actor.frame.axes;
  const auto spin_from = [&](const Vec3& axis) {
    return axes.to_world(times(axes.to_local(axis), model.inverse_inertia)) * scale;
  };
  bodies_.push_back({.origin = actor.frame.origin,
                     .motion = {actor.state->body.velocity, actor.state->body.angular_velocity},
                     .inverse_mass = model.inverse_mass * scale,
                     .mobility = {spin_from(kForward), spin_from(kLeft), spin_from(kUp)},
                     .actor = &actor});
  return index;
}

void PileSolver::schedule(Touch& touch, std::size_t first, std::size_t second) {
  while (first_open_ < blocks_.size() &&
         (blocks_[first_open_].used == kLanes || first_open_ + kLongestSearch < blocks_.size())) {
    ++first_open_;
  }
  std::size_t at = std::max({first_open_, bodies_[first].free_at, bodies_[second].free_at});
  while (at < blocks_.size() && blocks_[at].used == kLanes) ++at;
  if (at == blocks_.size()) blocks_.emplace_back();
  Block& block = blocks_[at];
  block.touches[block.used] = &touch;
  block.bodies[0][block.used] = first;
  block.bodies[1][block.used++] = second;
  block.points = std::max<std::size_t>(block.points, touch.point_count);
  for (const std::size_t body : {first, second}) {
    if (bodies_[body].inverse_mass > 0) bodies_[body].free_at = at + 1;
  }
}

inline Four<PileSolver::Body> PileSolver::side_of(const Block& block, std::size_t side) const {
  const auto& at = block.bodies[side];
  return {&bodies_[at[0]], &bodies_[at[1]], &bodies_[at[2]], &bodies_[at[3]]};
}

inline void PileSolver::make_row(const std::array<Four<Body>, 2>& sides,
                                 const std::array<Quad3, 2>& arms, const QuadMask& real,
                                 const Quad3& direction, Row& row) {
  Quad mobility = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const auto about = [&](Vec3 Basis::* axis) {
      return gather_vectors(sides[side], [&](const Body& body) { return body.mobility.*axis; });
    };
    const Quad3 lever = cross(arms[side], direction) * (side == 0 ? 1 : -1);
    row.lever[side] = lever;
    row.turn[side] = about(&Basis::forward) * lever.x + about(&Basis::left) * lever.y +
                     about(&Basis::up) * lever.z;
    mobility += gather(sides[side], &Body::inverse_mass) + dot(lever, row.turn[side]);
  }
  row.direction = direction;
  row.mass = choose(real & (mobility > 0), 1 / mobility, 0);
  row.impulse = 0;
}

inline void PileSolver::make_rows(Block& block, std::span<const ContactPoint> points,
                                  double push_share, double dt) {
  const std::array sides{side_of(block, 0), side_of(block, 1)};
  const auto touch = [&](std::size_t lane) {
    return block.touches[std::min(lane, block.used - 1)];
  };
  block.friction = Quad::of([&](std::size_t lane) { return touch(lane)->friction; });
  for (std::size_t i = 0; i < block.points; ++i) {
    const auto real = QuadMask::of(
        [&](std::size_t lane) { return lane < block.used && i < touch(lane)->point_count; });
    const auto point_in = [&](std::size_t lane) {
      return &points[touch(lane)->first_point + (real[lane] ? i : 0)];
    };
    const Four<ContactPoint> own{point_in(0), point_in(1), point_in(2), point_in(3)};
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
    make_row(sides, arms, real, normal, point.normal);
    make_row(sides, arms, real, along, frictions_[block.first_point + i][0]);
    make_row(sides, arms, real, cross(along, normal), frictions_[block.first_point + i][1]);
    const Quad closing = (gather(own, &ContactPoint::gap) + kAllowedOverlap) * (1 / dt);
    point.least_speed = -max(closing, 0);
    point.push_speed = choose(real, max(-closing, 0) * push_share, 0);
    point.push_impulse = point.grip = 0;
  }
}

template <bool Pushing>
void PileSolver::relax(const Block& block, Quad& largest) {
  constexpr Twist Body::* kPart = Pushing ? &Body::push : &Body::motion;
  const Four<Body> a = side_of(block, 0);
  const Four<Body> b = side_of(block, 1);
  const auto velocity = [](const Body& body) { return (body.*kPart).velocity; };
  const auto spin = [](const Body& body) { return (body.*kPart).spin; };
  const Quad give = gather(a, &Body::inverse_mass) + gather(b, &Body::inverse_mass);
  Quad3 opening = gather_vectors(a, velocity) - gather_vectors(b, velocity);
  Quad3 spin_a = gather_vectors(a, spin);
  Quad3 spin_b = gather_vectors(b, spin);
  Quad3 given{0, 0, 0};
  const auto relax_row = [&](const Row& row, const Quad& wanted, const Quad& least,
                             const Quad& most, Quad& impulse) {
    const Quad speed =
        dot(row.direction, opening) + (dot(row.lever[0], spin_a) + dot(row.lever[1], spin_b));
    const Quad after = clamp(impulse + (wanted - speed) * row.mass, least, most);
    const Quad change = after - impulse;
    impulse = after;
    given = given + row.direction * change;
    opening = opening + row.direction * give * change;
    spin_a = spin_a + row.turn[0] * change;
    spin_b = spin_b + row.turn[1] * change;
    largest = max(largest, abs(change) / row.mass);  // a spare lane's 0 / 0 is never the greater
  };
  for (Point& point : std::span(points_).subspan(block.first_point, block.points)) {
    if constexpr (Pushing) {
      if (!some(point.push_speed > 0)) continue;
      relax_row(point.normal, point.push_speed, 0, choose(point.push_speed > 0, Box::kFar, 0),
                point.push_impulse);
    } else {
      relax_row(point.normal, point.least_speed, 0, Box::kFar, point.normal.impulse);
    }
  }
  for (std::size_t i = block.first_point; !Pushing && i < block.first_point + block.points; ++i) {
    const Quad grip = block.friction * points_[i].normal.impulse;
    if (!some(grip + points_[i].grip > 0)) continue;
    points_[i].grip = grip;
    for (Row& row : frictions_[i]) relax_row(row, 0, -grip, grip, row.impulse);
  }
  for (std::size_t lane = 0; lane < block.used; ++lane) {
    Body& first = bodies_[block.bodies[0][lane]];
    Body& second = bodies_[block.bodies[1][lane]];
    first.*kPart = {velocity(first) + given[lane] * first.inverse_mass, spin_a[lane]};
    second.*kPart = {velocity(second) - given[lane] * second.inverse_mass, spin_b[lane]};
  }
}

template <bool Pushing>
void PileSolver::iterate(const SolverEffort& effort) {
  vectorized([&] {
    for (int pass = 0; pass < effort.iterations; ++pass) {
      Quad largest = 0;
      for (const Block& block : blocks_) relax<Pushing>(block, largest);
      if (!some(largest > effort.settled_speed)) break;
    }
  });
}

void PileSolver::solve(std::span<Actor> actors, std::span<Touch* const> touches,
                       std::span<const ContactPoint> points, const SolverEffort& effort,
                       double dt) {
  body_of_.resize(actors.size());
  bodies_.assign(1, {});
  blocks_.clear();
  first_open_ = 0;
  for (Touch* touch : touches) {
    const std::size_t first = enter(*touch->first, actors);
    std::size_t second = touch->second != nullptr ? enter(*touch->second, actors) : 0;
    if (const Carrier* mover = touch->mover) {
      second = bodies_.size();
      bodies_.push_back({mover->frame.origin, {mover->next_velocity, mover->spin}});
    }
    schedule(*touch, first, second);
  }
  std::size_t count = 0;
  for (Block& block : blocks_) block.first_point = std::exchange(count, count + block.points);
  points_.resize(std::max(count, points_.size()));
  frictions_.resize(points_.size());
  vectorized([&] {
    for (Block& block : blocks_) make_rows(block, points, effort.push_share, dt);
  });

  iterate<true>(effort);
  iterate<false>(effort);

  for (const Block& block : blocks_) {
    for (std::size_t lane = 0; lane < block.used; ++lane) {
      Impulses impulses{};
      for (std::size_t i = 0; i < block.points; ++i)
        impulses[i] = points_[block.first_point + i].normal.impulse[lane];
      block.touches[lane]->record(points, impulses);
    }
  }
  for (const Body& body : bodies_) {
    if (body.actor == nullptr) continue;
    body.actor->state->body.velocity = body.motion.velocity;
    body.actor->state->body.angular_velocity = body.motion.spin;
    body.actor->push = body.push.velocity * dt;
    body.actor->turn = body.push.spin * (dt / 2);
    body_of_[static_cast<std::size_t>(body.actor - actors.data())] = 0;
  }
}

}  // namespace switchback
