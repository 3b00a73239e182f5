#include "common/vehicle/parts/wheel_solver.h"

#include <limits>

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

constexpr int kBoldRounds = 5;
constexpr int kMostRounds = 40;
constexpr double kLockedWithin = 0.01;  // rad/s; a guess only
constexpr double kStillSpeed = 0.02;    // m/s at the tread

struct Range {
  double least;
  double most;
};

Range range_of(const Coupling& coupling, const Couplings& all) {
  const double widening = coupling.locking * std::abs(all[0].impulse);
  return {coupling.least - widening, coupling.most + widening};
}

double coupled_impulse(const Couplings& couplings, std::size_t wheel) {
  double sum = 0;
  for (const Coupling& each : couplings) sum += each.ratio * (*each.shaft)[wheel] * each.impulse;
  return sum;
}

}  // namespace

WheelSolver::WheelSolver(std::span<const Wheel> wheels, WheelStates& states, StepContext& step)
    : step_(step), states_(states) {
  const Six velocity = six(step.start);
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    corners_.emplace_back(wheels[i], states[i], step.around.probes[i], step.around.ground[i],
                          velocity, step.dt);
  }
  choose_spring_modes();
  read_spring_impulses();
  for (Corner& corner : corners_) {
    // Before a solve, the stiff stop gives no estimate of the load.
    const Suspension& suspension = corner.wheel->suspension;
    if (corner.spring.mode == SpringMode::kOnStop) {
      corner.spring_impulse = suspension.spring * suspension.travel * step.dt;
    }
    if (corner.stroke.start >= 0) step.outcome.on_ground = true;
  }
}

double WheelSolver::ground_speed() const {
  for (const Corner& corner : corners_) {
    if (corner.touching) return step_.start.velocity.x - corner.sample->velocity.x;
  }
  return step_.start.velocity.x;
}

double WheelSolver::traction_limit(const Shaft& shaft, double direction, bool shared) const {
  double weakest = std::numeric_limits<double>::max();
  double sum = 0;
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    if (shaft[i] == 0) continue;
    const double limit = corners_[i].traction_limit(direction);
    weakest = std::min(weakest, limit / shaft[i]);
    sum += limit;
  }
  return std::max(0.0, shared ? sum : weakest);
}

bool WheelSolver::choose_spring_modes() {
  bool stands = true;
  for (Corner& corner : corners_) {
    if (!corner.touching) continue;
    const SpringLaw last = corner.spring;
    corner.spring = spring_law(corner.wheel->suspension, corner.stroke,
                               corners_[corner.wheel->other].stroke, last.mode, step_.dt);
    stands =
        stands && corner.spring.mode == last.mode && corner.spring.lifts_other == last.lifts_other;
  }
  // The system must stay symmetric, so a bar is implicit at both of its ends or at neither.
  for (Corner& corner : corners_) {
    const Corner& other = corners_[corner.wheel->other];
    if (corner.spring.bar_slope != 0 && other.spring.bar_slope == 0) {
      corner.spring.constant -= corner.spring.bar_slope * other.stroke.end_rate;
      corner.spring.bar_slope = 0;
    }
  }
  return stands;
}

void WheelSolver::read_spring_impulses() {
  for (Corner& corner : corners_) {
    const SpringLaw& law = corner.spring;
    corner.spring_impulse =
        std::max(0.0, law.constant + law.slope * corner.stroke.end_rate -
                          law.bar_slope * corners_[corner.wheel->other].stroke.end_rate);
  }
}

// Positive when the coupling still wants to speed its shaft up.
double WheelSolver::mismatch(const Coupling& coupling) const {
  double speed = 0;
  for (std::size_t i = 0; i < corners_.size(); ++i)
    speed += (*coupling.shaft)[i] * corners_[i].spin;
  return coupling.target - coupling.compliance * coupling.impulse - coupling.ratio * speed;
}

void WheelSolver::guess_coupling_modes(Couplings& couplings, Bounds& bounds) const {
  for (std::size_t k = 0; k < couplings.size(); ++k) {
    Coupling& coupling = couplings[k];
    const Range range = range_of(coupling, couplings);
    const double behind = mismatch(coupling);
    const double slack = std::abs(range.most) < 1e6 ? kLockedWithin : kMaxShaftSpeed;
    bounds[k] = Bound::kHolding;
    if (behind > coupling.compliance * range.most + slack || range.least == range.most) {
      bounds[k] = Bound::kMost;
      coupling.impulse = range.most;
    } else if (behind < coupling.compliance * range.least - slack) {
      bounds[k] = Bound::kLeast;
      coupling.impulse = range.least;
    }
  }
}

bool WheelSolver::choose_coupling_modes(Couplings& couplings, Bounds& bounds,
                                        Caution& caution) const {
  bool stands = true;
  for (std::size_t k = 0; k < couplings.size(); ++k) {
    Coupling& coupling = couplings[k];
    const Range range = range_of(coupling, couplings);
    Bound wanted = bounds[k];
    if (wanted == Bound::kHolding) {
      if (coupling.impulse < range.least) wanted = Bound::kLeast;
      if (coupling.impulse > range.most) wanted = Bound::kMost;
    } else if (range.least != range.most && (mismatch(coupling) > 0) != (wanted == Bound::kMost)) {
      wanted = Bound::kHolding;
    }
    if (wanted != bounds[k]) {
      stands = false;
      if (caution.may_switch()) bounds[k] = wanted;
    }
    if (bounds[k] != Bound::kHolding) {
      const double bound = bounds[k] == Bound::kLeast ? range.least : range.most;
      stands = stands && std::abs(bound - coupling.impulse) <= 0.01 * std::abs(bound);
      coupling.impulse = bound;
    }
  }
  return stands;
}

void WheelSolver::solve(Couplings& couplings, double reaction) {
  Bounds bounds{};
  guess_coupling_modes(couplings, bounds);
  bool solved = false;
  for (int round = 1; !solved; ++round) {
    const Six velocity = solve_wheel_system(step_.body, step_.next, corners_, couplings, bounds);
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      corners_[i].follow(velocity, coupled_impulse(couplings, i));
    }
    read_spring_impulses();
    if (round == kMostRounds) break;

    Caution caution{.on = round >= kBoldRounds};
    solved = choose_spring_modes();
    solved = choose_coupling_modes(couplings, bounds, caution) && solved;
    for (Corner& corner : corners_) solved = corner.choose_modes(caution) && solved;
  }
  for (Coupling& coupling : couplings) {
    const Range range = range_of(coupling, couplings);
    coupling.impulse = std::clamp(coupling.impulse, range.least, range.most);
  }
  apply(solved, reaction);
}

void WheelSolver::apply(bool solved, double reaction) {
  Vec3 push;
  Vec3 twist;
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    Corner& corner = corners_[i];
    const double rotation = states_[i].rotation * (2 * kPi / 65536);
    corner.finish(solved, states_[i]);
    if (corner.touching) {
      GroundSample& ground = step_.around.ground[i];
      ground.impulse = corner.contact_impulse();
      push += ground.impulse;
      twist += cross(ground.point, ground.impulse);
    }
    // The tire's force acts at the ground, so the body already feels the torque that passes through
    // the wheel. This is the rest: what went into the wheel's own spin.
    const Vec2 heading = step_.around.probes[i].heading;
    const double kickback = reaction * corner.wheel->inertia * (corner.spin - corner.start_spin);
    twist -= Vec3{-heading.y, heading.x, 0} * kickback;

    step_.outcome.stopped_hard |= corner.spring.mode >= SpringMode::kOnStop;
    step_.outcome.busy |= std::abs(corner.spin) * corner.wheel->radius() > kStillSpeed;
    if (step_.telemetry != nullptr) {
      WheelTelemetry& shown = step_.telemetry->wheels.emplace_back();
      corner.describe(shown);
      shown.rotation = rotation;
      shown.steer_angle = trig::atan2(-heading.y, heading.x);
      shown.chassis_torque = (corner.tire_impulse.x * corner.wheel->radius() + kickback) / step_.dt;
    }
  }
  step_.next.velocity += push * step_.body.inverse_mass;
  step_.next.spin += times(twist, step_.body.inverse_inertia);
}

}  // namespace switchback
