#include "common/vehicle/parts/wheel_system.h"

#include <algorithm>

#include "common/core/vectorized.h"
#include "common/vehicle/parts/hub_solver.h"

namespace switchback {
namespace {

// Keeps the system solvable when brakes hold every wheel of a shaft, in rad/s per N·m·s.
constexpr double kMinCompliance = 1e-9;

// Each wheel's spin is linear in its contact's speed, so it drops out, and the tire becomes
// impulse = at_rest - D × speed with D symmetric. With J the rows of all contacts, the body obeys
//   (M + Jᵀ D J) V = M V_free + Jᵀ (at_rest + D × the ground's speed).
// The springs add to it in the same way.
void add_corners(const CornerBatches& all, const CornerBatch& batch, BodyMatrix& matrix,
                 Vec6& impulse) {
  const TireLaw& tire = batch.tire;
  const SpinLaw& spin = batch.spin_law;
  const Quad xx = tire.xx * (1 - batch.wheels->radius * spin.per_speed.x);
  const Quad xy = tire.xy * (1 - batch.wheels->radius * spin.per_speed.x);
  const Quad yy = tire.yy - tire.xy * batch.wheels->radius * spin.per_speed.y;
  const Quad2& ground = batch.ground_speed;
  const Quad2 pull = tire.at(batch.slip_offset + Quad2{batch.wheels->radius * spin.base, 0}) +
                     Quad2{xx * ground.x + xy * ground.y, xy * ground.x + yy * ground.y};
  const SpringLaw& law = batch.spring;
  const Quad other_rise =
      across_axles(all, batch, [](const CornerBatch& c) { return c.ground_rise; });
  const Quad lift = law.constant + law.slope * batch.ground_rise - law.bar_slope * other_rise;

  std::array<Quad, BodyMatrix::kPlaces> entries;
  std::fill(&entries[BodyMatrix::place_of(5, 5) + 1], entries.data() + entries.size(), 0);
  JacobianRows pushes;
#pragma GCC unroll 6
  for (std::size_t j = 0; j < 6; ++j) {
    const Quad other_row =
        across_axles(all, batch, [&](const CornerBatch& c) { return c.spring_row[j]; });
    const Quad sprung = batch.spring_row[j] * law.slope - other_row * law.bar_slope;
    const Quad along = batch.along_row[j] * xx + batch.across_row[j] * xy;
    const Quad across = batch.along_row[j] * xy + batch.across_row[j] * yy;
#pragma GCC unroll 6
    for (std::size_t i = j; i < 6; ++i) {
      entries[BodyMatrix::place_of(i, j)] =
          batch.spring_row[i] * sprung + batch.along_row[i] * along + batch.across_row[i] * across;
    }
    pushes[j] =
        batch.spring_row[j] * lift + batch.along_row[j] * pull.x + batch.across_row[j] * pull.y;
  }
  matrix.add(entries);
  add_scaled(impulse, sum_lanes(pushes), 1);
}

// The impulse on the body for each unit of a coupling's. By symmetry, it is also how much the
// body's velocity adds to the speed of the coupling's shaft.
Vec6 reach_of(const Coupling& coupling, const CornerBatches& all) {
  JacobianRows reach{0, 0, 0, 0, 0, 0};
  for (const CornerBatch& batch : all) {
    const Quad2 share = batch.spin_law.per_speed * (coupling.ratio * weights_in(coupling, batch));
#pragma GCC unroll 6
    for (std::size_t j = 0; j < 6; ++j)
      reach[j] += batch.along_row[j] * share.x + batch.across_row[j] * share.y;
  }
  return sum_lanes(reach);
}

// How much one coupling's impulse speeds up another's shaft while the body stands still.
double cross_compliance(const Coupling& a, const Coupling& b, const CornerBatches& all) {
  Quad sum = 0;
  for (const CornerBatch& batch : all) {
    sum += weights_in(a, batch) * weights_in(b, batch) * batch.spin_law.per_impulse;
  }
  return sum_lanes(sum) * a.ratio * b.ratio;
}

// A holding coupling, and its row in the system for their impulses.
struct LockedCoupling {
  LockedCoupling(Coupling* held, const Vec6& on_body,
                 const Vec6& body_response)  // NOLINT(*-member-init)
      : coupling(held), reach(on_body), response(body_response) {}

  Coupling* coupling;
  Vec6 reach;
  Vec6 response;  // of the body's velocity
  double shortfall = 0;
  std::array<double, Couplings::kCapacity> row;
};
using LockedCouplings = InlineVector<LockedCoupling, Couplings::kCapacity>;

// How far a shaft falls short of its target if no holding coupling passes anything.
double shortfall_of(const LockedCoupling& held, const CornerBatches& corners,
                    const Couplings& couplings, const ImpulseBounds& bounds, const Vec6& velocity) {
  const Coupling& coupling = *held.coupling;
  Quad spins = 0;
  for (const CornerBatch& batch : corners) {
    const SpinLaw& spin = batch.spin_law;
    spins += weights_in(coupling, batch) * (spin.base - dot(spin.per_speed, batch.ground_speed));
  }
  double speed = sum_lanes(spins) * coupling.ratio + dot(held.reach, velocity);
  for (std::size_t k = 0; k < couplings.size(); ++k) {
    if (bounds[k] == ImpulseBound::kHolding) continue;
    speed += cross_compliance(coupling, couplings[k], corners) * couplings[k].impulse;
  }
  return coupling.target - speed;
}

// Gaussian elimination; the system is positive definite, so it needs no pivoting.
void solve_impulses(LockedCouplings& held) {
  for (std::size_t k = 0; k < held.size(); ++k) {
    for (std::size_t i = k + 1; i < held.size(); ++i) {
      const double multiplier = held[k].row[i] / held[k].row[k];
      for (std::size_t j = i; j < held.size(); ++j) held[i].row[j] -= multiplier * held[k].row[j];
      held[i].shortfall -= multiplier * held[k].shortfall;
    }
  }
  for (std::size_t k = held.size(); k-- > 0;) {
    double rest = held[k].shortfall;
    for (std::size_t j = k + 1; j < held.size(); ++j) {
      rest -= held[k].row[j] * held[j].coupling->impulse;
    }
    held[k].coupling->impulse = rest / held[k].row[k];
  }
}

Vec6 solve_system(const BodyModel& body, const Twist& free, const CornerBatches& corners,
                  const HubSolver* hubs, Couplings& couplings, const ImpulseBounds& bounds) {
  BodyMatrix matrix(vec6({body.mass, body.mass, body.mass}, body.inertia));
  Vec6 impulse = vec6(free.velocity * body.mass, component_product(free.spin, body.inertia));
  for (const CornerBatch& batch : corners) {
    if (any_lane(batch.touching)) add_corners(corners, batch, matrix, impulse);
  }
  if (hubs != nullptr) hubs->add_to(matrix, impulse);
  matrix.factor();

  LockedCouplings held;
  for (std::size_t k = 0; k < couplings.size(); ++k) {
    const Vec6 reach = reach_of(couplings[k], corners);
    if (bounds[k] == ImpulseBound::kHolding) {
      held.emplace_back(&couplings[k], reach, matrix.solve(reach));
    } else {
      add_scaled(impulse, reach, couplings[k].impulse);
    }
  }
  Vec6 velocity = matrix.solve(impulse);

  for (std::size_t k = 0; k < held.size(); ++k) {
    held[k].shortfall = shortfall_of(held[k], corners, couplings, bounds, velocity);
    for (std::size_t j = k; j < held.size(); ++j) {
      held[k].row[j] = cross_compliance(*held[k].coupling, *held[j].coupling, corners) +
                       dot(held[k].reach, held[j].response);
    }
    held[k].row[k] += held[k].coupling->compliance + kMinCompliance;
  }
  solve_impulses(held);
  for (const LockedCoupling& each : held)
    add_scaled(velocity, each.response, each.coupling->impulse);
  return velocity;
}

}  // namespace

Vec6 solve_wheel_system(const BodyModel& body, const Twist& free, const CornerBatches& all,
                        const HubSolver* hubs, Couplings& couplings, const ImpulseBounds& bounds) {
  Vec6 velocity{};
  vectorized([&] { velocity = solve_system(body, free, all, hubs, couplings, bounds); });
  return velocity;
}

}  // namespace switchback
