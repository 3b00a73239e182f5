#include "common/vehicle/parts/wheel_solver.h"

#include <limits>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/core/vectorized.h"

namespace switchback {
namespace {

constexpr int kUnlimitedRounds = 5;
constexpr int kMaxRounds = 40;
constexpr double kLockedWithin = 0.01;   // rad/s; a guess only
constexpr double kStillSpeed = 0.02;     // m/s at the tread
constexpr double kAllowedDepth = 0.002;  // m past a hard stop

struct Range {
  double min;
  double max;
};

Range range_of(const Coupling& coupling, const Couplings& all) {
  const double widening = coupling.locking * std::abs(all[0].impulse);
  return {coupling.min - widening, coupling.max + widening};
}

constexpr auto kBarSlope = [](const CornerBatch& corners) { return corners.spring.bar_slope; };
constexpr auto kEndRate = [](const CornerBatch& corners) { return corners.stroke.end_rate; };

}  // namespace

WheelSolver::WheelSolver(const WheelSet& wheels, WheelStates& states, StepContext& step)
    : wheels_(wheels), step_(step), states_(states) {
  SB_ASSERT(!wheels_.empty() && states.size() == wheels.size());
  SB_ASSERT(step.surroundings.ground.size() >= wheels.size());
  vectorized([&] {
    const Vec6 velocity = vec6(step.start);
    for (const WheelBatch& batch : wheels.batches())
      corners_.emplace_back(batch, states, step.surroundings, velocity, step.dt);
    if (wheels[0].has_downforce) apply_downforce();
    if (wheels[0].hub) hubs_.emplace(wheels_, corners_, step);
    if (!hubs_) {
      choose_spring_modes();
      read_spring_impulses();
    }
    for (CornerBatch& batch : corners_) {
      if (batch.wheels->tires.each[0]->is_detailed) {
        batch.lean = Quad::of([&](std::size_t lane) {
          return lane < batch.wheels->count ? lean_of(batch.wheels->first + lane) : 0;
        });
      }
      // Before a solve, the stiff stop gives no estimate of the load.
      if (const QuadMask stopped = equal(batch.spring.mode, kOnStop); any_lane(stopped)) {
        const Quad max_force = batch.wheels->suspension.spring * batch.wheels->suspension.travel;
        batch.spring_impulse = choose(stopped, max_force * step.dt, batch.spring_impulse);
      }
      step.outcome.on_ground |= any_lane(batch.stroke.start >= 0);
    }
  });
}

void WheelSolver::apply_downforce() {
  const Environment& air = step_.surroundings.environment;
  const double pressure = air.air_share * square(step_.start.velocity.x - air.wind.x) * step_.dt;
  for (const Wheel& wheel : wheels_)
    step_.add_impulse(kUp * (-wheel.downforce * pressure), wheel.probe.hard_point);
}

// From the body's tilt against the ground, and from the links. A solid axle keeps its wheels square
// to it.
double WheelSolver::lean_of(std::size_t wheel) const {
  const GroundSample& ground = step_.surroundings.ground[wheel];
  if (ground.contacts == 0) return 0;
  const auto compression = [&](std::size_t i) {
    if (hubs_) return hubs_->compression(i);
    return std::clamp(corners_[i / kLanes].stroke.start[i % kLanes], 0.0,
                      wheels_[i].suspension.travel);
  };
  const Wheel& own = wheels_[wheel];
  const double tilt = cross(ground.normal.xy(), step_.surroundings.probes[wheel].heading);
  if (!own.hub || !own.hub->is_solid) {
    return tilt + own.lean + own.lean_gain * (compression(wheel) - own.static_compression);
  }
  const double track = own.probe.hard_point.y - wheels_[own.other].probe.hard_point.y;
  return tilt + own.lean -
         (compression(wheel) - compression(own.other)) / (track + sign(track) * 1e-3);
}

double WheelSolver::ground_speed() const {
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const GroundSample& ground = step_.surroundings.ground[i];
    if (ground.contacts > 0) return step_.start.velocity.x - ground.velocity.x;
  }
  return step_.start.velocity.x;
}

void WheelSolver::take_demands() {
  vectorized([&] {
    for (CornerBatch& batch : corners_) batch.set_demands(demands_);
  });
}

double WheelSolver::traction_limit(const Shaft& shaft, double direction, bool shared) const {
  SB_ASSERT(demands_.size() == wheels_.size());
  double weakest = std::numeric_limits<double>::max();
  double sum = 0;
  vectorized([&] {
    for (const CornerBatch& batch : corners_) {
      Quad limits;
      batch.find_traction(direction, limits);
      for (std::size_t lane = 0; lane < batch.wheels->count; ++lane) {
        if (shaft[batch.wheels->first + lane] == 0) continue;
        weakest = std::min(weakest, limits[lane] / shaft[batch.wheels->first + lane]);
        sum += limits[lane];
      }
    }
  });
  return std::max(0.0, shared ? sum : weakest);
}

inline bool WheelSolver::choose_spring_modes() {
  bool converged = true;
  for (CornerBatch& batch : corners_) {
    const auto across = [&](Quad Stroke::* part) {
      return across_axles(corners_, batch,
                          [&](const CornerBatch& each) { return each.stroke.*part; });
    };
    const Stroke other{across(&Stroke::start), across(&Stroke::start_rate),
                       across(&Stroke::end_rate)};
    converged &= revise_spring_law(batch.wheels->suspension, batch.touching, batch.stroke, other,
                                   step_.dt, batch.spring);
  }
  // The system must stay symmetric, so a bar is implicit at both of its ends or at neither.
  for (CornerBatch& batch : corners_) {
    const QuadMask alone = equal(across_axles(corners_, batch, kBarSlope), 0);
    batch.spring.constant -=
        choose(alone, batch.spring.bar_slope * across_axles(corners_, batch, kEndRate), 0);
    batch.spring.bar_slope = choose(alone, 0, batch.spring.bar_slope);
  }
  return converged;
}

inline void WheelSolver::read_spring_impulses() {
  for (CornerBatch& batch : corners_) {
    const SpringLaw& law = batch.spring;
    batch.spring_impulse = max(0, law.constant + law.slope * batch.stroke.end_rate -
                                      law.bar_slope * across_axles(corners_, batch, kEndRate));
  }
}

// Positive when the coupling still wants to speed its shaft up.
inline double WheelSolver::speed_error(const Coupling& coupling) const {
  Quad spins = 0;
  for (const CornerBatch& batch : corners_) spins += weights_in(coupling, batch) * batch.spin;
  return coupling.target - coupling.compliance * coupling.impulse -
         coupling.ratio * sum_lanes(spins);
}

inline void WheelSolver::guess_coupling_modes(Couplings& couplings, ImpulseBounds& bounds) const {
  for (std::size_t k = 0; k < couplings.size(); ++k) {
    Coupling& coupling = couplings[k];
    const Range range = range_of(coupling, couplings);
    const double behind = speed_error(coupling);
    const double slack = std::abs(range.max) < 1e6 ? kLockedWithin : kMaxShaftSpeed;
    bounds[k] = ImpulseBound::kHolding;
    if (behind > coupling.compliance * range.max + slack || range.min == range.max) {
      bounds[k] = ImpulseBound::kMax;
      coupling.impulse = range.max;
    } else if (behind < coupling.compliance * range.min - slack) {
      bounds[k] = ImpulseBound::kMin;
      coupling.impulse = range.min;
    }
  }
}

inline bool WheelSolver::choose_coupling_modes(Couplings& couplings, ImpulseBounds& bounds,
                                               SwitchLimiter& limiter) const {
  bool converged = true;
  for (std::size_t k = 0; k < couplings.size(); ++k) {
    Coupling& coupling = couplings[k];
    const Range range = range_of(coupling, couplings);
    ImpulseBound wanted = bounds[k];
    if (wanted == ImpulseBound::kHolding) {
      if (coupling.impulse < range.min) wanted = ImpulseBound::kMin;
      if (coupling.impulse > range.max) wanted = ImpulseBound::kMax;
    } else if (range.min != range.max &&
               (speed_error(coupling) > 0) != (wanted == ImpulseBound::kMax)) {
      wanted = ImpulseBound::kHolding;
    }
    if (wanted != bounds[k]) {
      converged = false;
      if (limiter.may_switch()) bounds[k] = wanted;
    }
    if (bounds[k] != ImpulseBound::kHolding) {
      const double bound = bounds[k] == ImpulseBound::kMin ? range.min : range.max;
      converged = converged && std::abs(bound - coupling.impulse) <= 0.01 * std::abs(bound);
      coupling.impulse = bound;
    }
  }
  return converged;
}

void WheelSolver::solve(Couplings& couplings, double reaction) {
  SB_ASSERT(demands_.size() == wheels_.size());
  vectorized([&] { solve_modes(couplings, reaction); });
}

inline void WheelSolver::solve_modes(Couplings& couplings, double reaction) {
  ImpulseBounds bounds{};
  guess_coupling_modes(couplings, bounds);
  if (hubs_) hubs_->relinearize();
  bool solved = false;
  for (int round = 1; !solved; ++round) {
    const Vec6 velocity = solve_wheel_system(step_.body, step_.next, corners_,
                                             hubs_ ? &*hubs_ : nullptr, couplings, bounds);
    for (CornerBatch& batch : corners_) {
      Quad coupled = 0;
      for (const Coupling& each : couplings)
        coupled += weights_in(each, batch) * (each.ratio * each.impulse);
      batch.read_solution(velocity, coupled);
    }
    hubs_ ? hubs_->read_solution(velocity) : read_spring_impulses();
    if (round == kMaxRounds) break;

    SwitchLimiter limiter{.on = round >= kUnlimitedRounds};
    solved = hubs_ ? hubs_->relinearize() : choose_spring_modes();
    solved = choose_coupling_modes(couplings, bounds, limiter) && solved;
    for (CornerBatch& batch : corners_) solved = batch.choose_modes(limiter) && solved;
  }
  for (Coupling& coupling : couplings) {
    const Range range = range_of(coupling, couplings);
    coupling.impulse = std::clamp(coupling.impulse, range.min, range.max);
  }
  apply(solved, reaction);
}

inline void WheelSolver::push_out(const CornerBatch& batch) {
  const double share = std::min(step_.dt / kPushOutTime, 0.5);
  for (std::size_t lane = 0; lane < batch.wheels->count; ++lane) {
    const Suspension& suspension = batch.wheels->each[lane]->suspension;
    const GroundSample& ground = *batch.samples[lane];
    const double depth =
        (batch.stroke.start[lane] - suspension.travel - kAllowedDepth) * ground.normal.z;
    if (depth <= 0) continue;
    const double mass = std::min(suspension.sprung_mass,
                                 1 / step_.body.inverse_mass_at(ground.point, ground.normal));
    // In kg·m, as an impulse is in kg·m/s.
    const Vec3 move =
        ground.normal *
        (share * std::min(mass * depth, suspension.max_push_out * square(kPushOutTime)));
    step_.outcome.push_out.velocity += move * step_.body.inverse_mass;
    step_.outcome.push_out.spin +=
        component_product(cross(ground.point, move), step_.body.inverse_inertia);
  }
}

inline void WheelSolver::apply(bool solved, double reaction) {
  Vec3 push;
  Vec3 twist;
  if (step_.telemetry != nullptr) {
    for (const WheelState& state : states_) {
      step_.telemetry->wheels.emplace_back().rotation = state.rotation * (2 * kPi / 65536);
    }
  }
  for (CornerBatch& batch : corners_) {
    batch.finish(solved, states_);
    const auto part = [&](std::size_t j) {
      return batch.spring_row[j] * batch.spring_impulse +
             batch.along_row[j] * batch.tire_impulse.x + batch.across_row[j] * batch.tire_impulse.y;
    };
    const Quad3 impulse{part(0), part(1), part(2)};
    // The tire's force acts at the ground, so the body already feels the torque that passes through
    // the wheel. This is the rest: what went into the wheel's own spin.
    const Quad spin_reaction = reaction * batch.wheels->inertia * (batch.spin - batch.start_spin);
    push += Vec3{sum_lanes(impulse.x), sum_lanes(impulse.y), sum_lanes(impulse.z)};
    twist += Vec3{sum_lanes(part(3) + batch.heading.y * spin_reaction),
                  sum_lanes(part(4) - batch.heading.x * spin_reaction), sum_lanes(part(5))};

    if (any_lane(batch.spring.mode >= kOnStop)) step_.outcome.stopped_hard = true;
    if (!hubs_ && any_lane(batch.stroke.start > batch.wheels->suspension.travel + kAllowedDepth))
      push_out(batch);
    step_.outcome.busy |= any_lane(abs(batch.spin) * batch.wheels->radius > kStillSpeed);
    for (std::size_t lane = 0; lane < batch.wheels->count; ++lane) {
      step_.surroundings.ground[batch.wheels->first + lane].impulse = impulse[lane];
      if (step_.telemetry == nullptr) continue;
      WheelTelemetry& shown = step_.telemetry->wheels[batch.wheels->first + lane];
      batch.write_telemetry(lane, shown);
      shown.lean = lean_of(batch.wheels->first + lane);
      if (hubs_) {
        shown.hub.z += hubs_->compression(batch.wheels->first + lane) - shown.compression;
        shown.compression = hubs_->compression(batch.wheels->first + lane);
      }
      shown.chassis_torque =
          (batch.tire_impulse.x[lane] * batch.wheels->radius[lane] + spin_reaction[lane]) /
          step_.dt;
    }
  }
  if (hubs_) hubs_->finish();
  step_.next.velocity += push * step_.body.inverse_mass;
  step_.next.spin += component_product(twist, step_.body.inverse_inertia);
}

}  // namespace switchback
