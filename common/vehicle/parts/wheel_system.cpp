#include "common/vehicle/parts/wheel_system.h"

namespace switchback {
namespace {

// Keeps the system solvable when brakes hold every wheel of a shaft, in rad/s per N·m·s.
constexpr double kLeastCompliance = 1e-9;

// Each wheel's spin is linear in its contact's speed, so it drops out, and the tire becomes
// impulse = at_rest - D × speed with D symmetric. With J the rows of all contacts, the body obeys
//   (M + Jᵀ D J) V = M V_free + Jᵀ (at_rest + D × the ground's speed).
void add_tire(const Corner& corner, BodyMatrix& matrix, Six& impulse) {
  const TireLaw& tire = corner.tire;
  const SpinLaw& spin = corner.spin_law;
  const double radius = corner.wheel->radius();
  const double xx = tire.xx * (1 - radius * spin.per_speed.x);
  const double xy = tire.xy * (1 - radius * spin.per_speed.x);
  const double yy = tire.yy - tire.xy * radius * spin.per_speed.y;
  const Vec2 at_rest = tire.at(corner.tread_pull + Vec2{radius * spin.base, 0});
  const Vec2& ground = corner.ground_speed;

  Six along = scaled(corner.along_row, xx);
  Six across = scaled(corner.across_row, yy);
  if (xy != 0) {
    add_scaled(along, corner.across_row, xy);
    add_scaled(across, corner.along_row, xy);
  }
  matrix.add_outer(corner.along_row, along);
  matrix.add_outer(corner.across_row, across);
  add_scaled(impulse, corner.along_row, at_rest.x + xx * ground.x + xy * ground.y);
  add_scaled(impulse, corner.across_row, at_rest.y + xy * ground.x + yy * ground.y);
}

void add_spring(const Corner& corner, const Corner& other, BodyMatrix& matrix, Six& impulse) {
  const SpringLaw& law = corner.spring;
  Six resisted = scaled(corner.spring_row, law.slope);
  if (law.bar_slope != 0) add_scaled(resisted, other.spring_row, -law.bar_slope);
  matrix.add_outer(corner.spring_row, resisted);
  add_scaled(impulse, corner.spring_row,
             law.constant + law.slope * corner.ground_rise - law.bar_slope * other.ground_rise);
}

// The impulse on the body for each unit of a coupling's. By symmetry, it is also how much the
// body's velocity adds to the speed of the coupling's shaft.
Six reach_of(const Coupling& coupling, const Corners& corners) {
  Six reach{};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const double weight = coupling.ratio * (*coupling.shaft)[i];
    if (weight == 0) continue;
    add_scaled(reach, corners[i].along_row, weight * corners[i].spin_law.per_speed.x);
    add_scaled(reach, corners[i].across_row, weight * corners[i].spin_law.per_speed.y);
  }
  return reach;
}

// How much one coupling's impulse speeds up another's shaft while the body stands still.
double cross_compliance(const Coupling& a, const Coupling& b, const Corners& corners) {
  double sum = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    sum += (*a.shaft)[i] * (*b.shaft)[i] * corners[i].spin_law.per_impulse;
  }
  return sum * a.ratio * b.ratio;
}

// A holding coupling, and its row in the system for their impulses.
struct Held {
  Held(Coupling* held, const Six& on_body, const Six& body_response)  // NOLINT(*-member-init)
      : coupling(held), reach(on_body), response(body_response) {}

  Coupling* coupling;
  Six reach;
  Six response;  // of the body's velocity
  double shortfall = 0;
  std::array<double, Couplings::kCapacity> row;
};
using HeldCouplings = InlineVector<Held, Couplings::kCapacity>;

// How far a shaft falls short of its target if no holding coupling passes anything.
double shortfall_of(const Held& held, const Corners& corners, const Couplings& couplings,
                    const Bounds& bounds, const Six& velocity) {
  const Coupling& coupling = *held.coupling;
  double speed = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const SpinLaw& spin = corners[i].spin_law;
    speed += (*coupling.shaft)[i] * (spin.base - dot(spin.per_speed, corners[i].ground_speed));
  }
  speed = speed * coupling.ratio + dot(held.reach, velocity);
  for (std::size_t k = 0; k < couplings.size(); ++k) {
    if (bounds[k] == Bound::kHolding) continue;
    speed += cross_compliance(coupling, couplings[k], corners) * couplings[k].impulse;
  }
  return coupling.target - speed;
}

// Gaussian elimination; the system is positive definite, so it needs no pivoting.
void solve_impulses(HeldCouplings& held) {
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

}  // namespace

Six solve_wheel_system(const BodyModel& body, const Twist& free, const Corners& corners,
                       Couplings& couplings, const Bounds& bounds) {
  BodyMatrix matrix(six({body.mass, body.mass, body.mass}, body.inertia));
  Six impulse = six(free.velocity * body.mass, times(free.spin, body.inertia));
  for (const Corner& corner : corners) {
    if (!corner.touching) continue;
    add_spring(corner, corners[corner.wheel->other], matrix, impulse);
    add_tire(corner, matrix, impulse);
  }
  matrix.factor();

  HeldCouplings held;
  for (std::size_t k = 0; k < couplings.size(); ++k) {
    const Six reach = reach_of(couplings[k], corners);
    if (bounds[k] == Bound::kHolding) {
      held.emplace_back(&couplings[k], reach, matrix.solve(reach));
    } else {
      add_scaled(impulse, reach, couplings[k].impulse);
    }
  }
  Six velocity = matrix.solve(impulse);

  for (std::size_t k = 0; k < held.size(); ++k) {
    held[k].shortfall = shortfall_of(held[k], corners, couplings, bounds, velocity);
    for (std::size_t j = k; j < held.size(); ++j) {
      held[k].row[j] = cross_compliance(*held[k].coupling, *held[j].coupling, corners) +
                       dot(held[k].reach, held[j].response);
    }
    held[k].row[k] += held[k].coupling->compliance + kLeastCompliance;
  }
  solve_impulses(held);
  for (const Held& each : held) add_scaled(velocity, each.response, each.coupling->impulse);
  return velocity;
}

}  // namespace switchback
