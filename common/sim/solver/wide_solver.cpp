#include "common/sim/solver/wide_solver.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "common/core/assert.h"
#include "common/core/vectorized.h"

namespace switchback {
namespace {

// A search for a free lane starts no more than this many blocks from the end.
constexpr std::size_t kMaxLaneSearch = 256;
// An over-relaxed row goes this much farther than it alone would need, but by no more than this
// speed, in m/s. Otherwise a hard hit would still ring after the last pass.
constexpr float kOvershoot = 0.85F;
constexpr float kMaxOvershoot = 0.2F;
constexpr float kNoBound = 1e30F;

FourFloats floats_of(const Vec3& v, double fourth = 0) {
  return FourFloats{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z),
                    static_cast<float>(fourth)};
}
Vec3 vector_in(const FourFloats& floats) { return {floats[0], floats[1], floats[2]}; }
Octet clamp(const Octet& x, const Octet& low, const Octet& high) { return min(max(x, low), high); }
Octet3 vector_in(const std::array<Octet, 4>& octets) { return {octets[0], octets[1], octets[2]}; }

// Along the sliding, or else anywhere across the normal. Rounding leaves some sliding in any
// velocity, and that may point along the normal.
Octet3 slide_direction(const Octet3& normal, const Octet3& velocity) {
  const Octet3 square_to_it = cross(normal, velocity);
  const Octet3 any =
      choose(abs(normal.z) > 0.7F, Octet3{0, -normal.z, normal.y}, Octet3{-normal.y, normal.x, 0});
  const Octet3 sliding = cross(square_to_it, normal);
  const Octet3 along =
      choose(dot(sliding, sliding) > 1e-10F * dot(velocity, velocity) + 1e-15F, sliding, any);
  return along * (1 / sqrt(max(dot(along, along), 1e-20F)));
}

}  // namespace

std::uint32_t WideSolver::add_body(const Body& body, double inverse_mass) {
  bodies_.push_back(body);
  changes_.push_back({floats_of({}, inverse_mass)});
  return static_cast<std::uint32_t>(bodies_.size() - 1);
}

std::uint32_t WideSolver::index_for(SimBody& sim_body, std::span<SimBody> sim_bodies) {
  const auto number = static_cast<std::size_t>(&sim_body - sim_bodies.data());
  if (body_of_[number] != 0) return body_of_[number];
  const BodyModel& model = sim_body.mass_properties();
  const double scale = model.mass / sim_body.solver_mass;
  const auto& [forward, left, up] = sim_body.frame.axes;
  const Vec3 inverse = model.inverse_inertia * scale;
  return body_of_[number] =
             add_body({.origin = sim_body.frame.origin,
                       .start = {sim_body.motion().velocity, sim_body.motion().angular_velocity},
                       .axes = {floats_of(forward * std::sqrt(inverse.x)),
                                floats_of(left * std::sqrt(inverse.y)),
                                floats_of(up * std::sqrt(inverse.z))},
                       .sim_body = &sim_body,
                       .number = number},
                      model.inverse_mass * scale);
}

void WideSolver::schedule(ContactManifold& manifold, std::uint32_t first, std::uint32_t second) {
  while (first_open_ < blocks_.size() && (blocks_[first_open_].used == kOctetLanes ||
                                          first_open_ + kMaxLaneSearch < blocks_.size())) {
    ++first_open_;
  }
  std::size_t at = std::max({first_open_, bodies_[first].free_at, bodies_[second].free_at});
  while (at < blocks_.size() && blocks_[at].used == kOctetLanes) ++at;
  if (at == blocks_.size()) blocks_.emplace_back();
  Block& block = blocks_[at];
  const std::size_t lane = block.used++;
  const std::uint32_t island = 1U << (islands_.size() - 1);
  block.islands |= island;
  block.island.set(lane, static_cast<std::int32_t>(island));
  block.friction.set(lane, static_cast<float>(manifold.friction));
  block.settled_speed.set(lane, static_cast<float>(islands_.back().settled_speed));
  block.manifolds[lane] = &manifold;
  block.bodies[0][lane] = first;
  block.bodies[1][lane] = second;
  block.points = std::max<std::size_t>(block.points, manifold.point_count);
  for (const std::uint32_t body : {first, second}) {
    if (changes_[body].velocity[3] > 0) bodies_[body].free_at = at + 1;
  }
}

void WideSolver::add(std::span<ContactManifold* const> manifolds, std::span<SimBody> sim_bodies,
                     const SolverSettings& settings) {
  SB_ASSERT(islands_.size() < kMaxIslands);
  islands_.push_back(settings);
  body_of_.resize(sim_bodies.size());
  for (ContactManifold* manifold : manifolds) {
    SB_ASSERT(manifold->type != ConstraintType::kBallJoint && manifold->joint == nullptr);
    const std::uint32_t first = index_for(*manifold->first, sim_bodies);
    std::uint32_t second =
        manifold->second != nullptr ? index_for(*manifold->second, sim_bodies) : 0;
    if (const PlatformMotion* mover = manifold->mover)
      second = add_body({mover->frame.origin, {mover->next_velocity, mover->spin}}, 0);
    schedule(*manifold, first, second);
  }
}

inline void WideSolver::make_rows(Block& block, std::span<const ContactPoint> points,
                                  double error_reduction, double dt) {
  const auto body = [&](std::size_t side, std::size_t lane) -> const Body& {
    return bodies_[block.bodies[side][lane]];
  };
  std::array<std::array<Octet3, 3>, 2> axes;
  std::array<Octet3, 2> spins;
  Octet inverse_mass = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    for (std::size_t i = 0; i < 3; ++i)
      axes[side][i] =
          vector_in(load_lanes([&](std::size_t lane) { return body(side, lane).axes[i]; }));
    spins[side] = vector_in(
        load_lanes([&](std::size_t lane) { return floats_of(body(side, lane).start.spin); }));
    inverse_mass = inverse_mass + load_lanes([&](std::size_t lane) {
                     return changes_[block.bodies[side][lane]].velocity;
                   })[3];
  }
  const Octet3 opening = vector_in(load_lanes([&](std::size_t lane) {
    return floats_of(body(0, lane).start.velocity - body(1, lane).start.velocity);
  }));

  for (std::size_t i = 0; i < block.points; ++i) {
    // Each body's arm, and the normal. The fourth floats are 1, nothing, and the gap.
    std::array<std::array<FourFloats, kOctetLanes>, 3> parts{};
    for (std::size_t lane = 0; lane < block.used; ++lane) {
      if (i >= block.manifolds[lane]->point_count) continue;
      const ContactPoint& point = points[block.manifolds[lane]->first_point + i];
      parts[0][lane] = floats_of(point.on_first - body(0, lane).origin, 1);
      parts[1][lane] = floats_of(point.on_second - body(1, lane).origin);
      parts[2][lane] = floats_of(point.normal, point.gap + kAllowedOverlap);
    }
    const auto part = [&](std::size_t k) {
      return load_lanes([&](std::size_t lane) { return parts[k][lane]; });
    };
    const std::array arms{vector_in(part(0)), vector_in(part(1))};
    const Octet3 velocity = opening + cross(spins[0], arms[0]) - cross(spins[1], arms[1]);
    const Octet in_use = part(0)[3];
    const auto make_row = [&](const Octet3& direction, Row& row) {
      const auto lever = [&](std::size_t side, const Octet3& moment) {
        return Octet3{dot(axes[side][0], moment), dot(axes[side][1], moment),
                      dot(axes[side][2], moment)};
      };
      row.lever = {lever(0, cross(arms[0], direction)), lever(1, cross(direction, arms[1]))};
      const Octet compliance =
          inverse_mass + dot(row.lever[0], row.lever[0]) + dot(row.lever[1], row.lever[1]);
      row.direction = direction;
      row.mass = choose(compliance > 0, in_use / compliance, 0);
      row.wanted = -dot(direction, velocity);
      row.impulse = 0;
    };
    Point& point = points_[block.first_point + i];
    const Octet3 normal = vector_in(part(2));
    const Octet3 along = slide_direction(normal, velocity);
    make_row(normal, point.normal);
    make_row(along, frictions_[block.first_point + i][0]);
    make_row(cross(along, normal), frictions_[block.first_point + i][1]);
    const Octet closing = part(2)[3] * static_cast<float>(1 / dt);
    point.normal.wanted = point.normal.wanted - max(closing, 0);
    point.push_speed = max(-closing, 0) * static_cast<float>(error_reduction);
    point.push_impulse = point.friction_limit = 0;
    block.pushes |= any_lane(point.push_speed > 0);
  }
}

template <bool Pushing>
OctetBits WideSolver::solve_block(const Block& block, std::uint32_t running,
                                  std::uint32_t relaxed) {
  Motion* motions = (Pushing ? pushes_ : changes_).data();
  const auto part = [&](std::size_t side, FourFloats Motion::* member) {
    return [=, &at = block.bodies[side]](std::size_t lane) -> FourFloats& {
      return motions[at[lane]].*member;
    };
  };
  const std::array<Octet, 4> a = load_lanes(part(0, &Motion::velocity));
  const std::array<Octet, 4> b = load_lanes(part(1, &Motion::velocity));
  Octet3 spin_a = vector_in(load_lanes(part(0, &Motion::spin)));
  Octet3 spin_b = vector_in(load_lanes(part(1, &Motion::spin)));
  const Octet inverse_mass = a[3] + b[3];
  Octet3 opening = vector_in(a) - vector_in(b);
  Octet3 linear_impulse{0, 0, 0};
  Octet largest = 0;
  const auto is_among = [&](std::uint32_t islands) {
    return nonzero(block.island & static_cast<std::int32_t>(islands));
  };
  const OctetBits runs = is_among(running);
  const Octet share = choose(runs, 1, 0);
  const Octet max_overshoot = choose(is_among(relaxed), kMaxOvershoot, 0);

  const auto solve_row = [&](const Row& row, const Octet& wanted, const Octet& min_impulse,
                             const Octet& max_impulse, Octet& impulse) {
    const Octet speed =
        dot(row.direction, opening) + (dot(row.lever[0], spin_a) + dot(row.lever[1], spin_b));
    const Octet lack = wanted - speed;
    const Octet step = lack + clamp(lack * kOvershoot, -max_overshoot, max_overshoot);
    const Octet after = clamp(impulse + step * (row.mass * share), min_impulse, max_impulse);
    const Octet change = after - impulse;
    impulse = after;
    linear_impulse = linear_impulse + row.direction * change;
    opening = opening + row.direction * inverse_mass * change;
    spin_a = spin_a + row.lever[0] * change;
    spin_b = spin_b + row.lever[1] * change;
    largest = max(largest, abs(change) / row.mass);  // a spare lane's 0 / 0 is never the greater
  };
  for (Point& point : std::span(points_).subspan(block.first_point, block.points)) {
    if constexpr (Pushing) {
      const OctetBits overlaps = point.push_speed > 0;
      if (!any_lane(overlaps)) continue;
      solve_row(point.normal, point.push_speed, 0, choose(overlaps, kNoBound, 0),
                point.push_impulse);
    } else {
      solve_row(point.normal, point.normal.wanted, 0, kNoBound, point.normal.impulse);
    }
  }
  for (std::size_t i = block.first_point; !Pushing && i < block.first_point + block.points; ++i) {
    const Octet limit = block.friction * points_[i].normal.impulse;
    if (!any_lane(runs & (limit + points_[i].friction_limit > 0))) continue;
    points_[i].friction_limit = limit;
    for (Row& row : frictions_[i]) solve_row(row, row.wanted, -limit, limit, row.impulse);
  }

  const auto store = [&](std::size_t side, const Octet3& velocity, const Octet& own_inverse_mass,
                         const Octet3& spin) {
    store_lanes({velocity.x, velocity.y, velocity.z, own_inverse_mass},
                part(side, &Motion::velocity));
    store_lanes({spin.x, spin.y, spin.z, 0}, part(side, &Motion::spin));
  };
  store(0, vector_in(a) + linear_impulse * a[3], a[3], spin_a);
  store(1, vector_in(b) - linear_impulse * b[3], b[3], spin_b);
  return block.island & (largest > block.settled_speed);
}

template <bool Pushing>
void WideSolver::iterate() {
  vectorized([&] {
    std::uint32_t running = UINT32_MAX >> (kMaxIslands - islands_.size());
    for (int pass = 1; running != 0; ++pass) {
      std::uint32_t relaxed = 0;
      std::uint32_t finishing = 0;
      for (std::uint32_t bits = running; bits != 0; bits &= bits - 1) {
        const SolverSettings& own = islands_[static_cast<std::size_t>(std::countr_zero(bits))];
        if (pass <= own.relaxed_iterations) relaxed |= bits & -bits;
        if (pass == (Pushing ? own.push_iterations : own.iterations)) finishing |= bits & -bits;
      }
      OctetBits unsettled = 0;
      for (const Block& block : blocks_) {
        if ((block.islands & running) != 0 && (!Pushing || block.pushes))
          unsettled = unsettled | solve_block<Pushing>(block, running, relaxed);
      }
      running = bits_in_any_lane(unsettled) & ~finishing;
    }
  });
}

// Both bodies get the same impulse, in doubles, so that rounding adds no momentum.
inline void WideSolver::finish_block(const Block& block, std::span<const ContactPoint> points) {
  Octet3 sum{0, 0, 0};
  for (std::size_t i = block.first_point; i < block.first_point + block.points; ++i) {
    for (const Row* row : {&points_[i].normal, frictions_[i].data(), &frictions_[i][1]})
      sum = sum + row->direction * row->impulse;
  }
  for (std::size_t lane = 0; lane < block.used; ++lane) {
    ContactManifold& manifold = *block.manifolds[lane];
    Impulses impulses;  // NOLINT(*-member-init): the rest are not read
    for (std::size_t i = 0; i < manifold.point_count; ++i)
      impulses[i] = points_[block.first_point + i].normal.impulse[lane];
    manifold.record_impulses(points, impulses);
    const Vec3 impulse{sum.x[lane], sum.y[lane], sum.z[lane]};
    linear_impulses_[block.bodies[0][lane]] += impulse;
    linear_impulses_[block.bodies[1][lane]] -= impulse;
  }
}

inline void WideSolver::finish_bodies(double dt) {
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    const Body& body = bodies_[i];
    if (body.sim_body == nullptr) continue;
    const BodyModel& model = body.sim_body->mass_properties();
    const Basis axes{vector_in(body.axes[0]), vector_in(body.axes[1]), vector_in(body.axes[2])};
    BodyState& motion = body.sim_body->motion();
    motion.velocity +=
        linear_impulses_[i] * (model.inverse_mass * model.mass / body.sim_body->solver_mass);
    motion.angular_velocity += axes.to_world(vector_in(changes_[i].spin));
    body.sim_body->push_out_move = vector_in(pushes_[i].velocity) * dt;
    body.sim_body->push_out_turn = axes.to_world(vector_in(pushes_[i].spin)) * (dt / 2);
    body_of_[body.number] = 0;
  }
}

void WideSolver::solve(std::span<const ContactPoint> points, double error_reduction, double dt) {
  if (islands_.empty()) return;
  std::size_t count = 0;
  for (Block& block : blocks_) block.first_point = std::exchange(count, count + block.points);
  points_.resize(std::max(count, points_.size()));
  frictions_.resize(points_.size());
  pushes_ = changes_;
  linear_impulses_.assign(bodies_.size(), {});
  vectorized([&] {
    for (Block& block : blocks_) make_rows(block, points, error_reduction, dt);
  });

  iterate<true>();
  iterate<false>();

  vectorized([&] {
    for (const Block& block : blocks_) finish_block(block, points);
    finish_bodies(dt);
  });
  islands_.clear();
  bodies_.resize(1);
  changes_.assign(1, {});
  blocks_.clear();
  first_open_ = 0;
}

}  // namespace switchback
