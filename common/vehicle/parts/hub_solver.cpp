#include "common/vehicle/parts/hub_solver.h"

#include <algorithm>

#include "common/core/assert.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kHubStopStiffness = 1000;  // times all else that resists a hub
constexpr double kHubTolerance = 0.002;     // of the static load
constexpr double kMinStroke = 1e-9;         // m
constexpr double kRestingHubRate = 0.01;    // m/s

// The mean force over a stroke of spring, progression and bump stop: their gain in energy over its
// length.
double mean_spring_force(const Wheel& wheel, double from, double stroke) {
  const Hub& hub = wheel.hub.value();
  const double before = std::max(0.0, from - hub.bump_stop_start);
  const double after = std::max(0.0, from + stroke - hub.bump_stop_start);
  const double squeezed =
      std::abs(stroke) < kMinStroke ? before : (square(after) - square(before)) / (2 * stroke);
  return wheel.suspension.spring * (from + stroke / 2) +
         hub.progression * (from * (from + stroke) + square(stroke) / 3) +
         hub.bump_stop_rate * squeezed;
}

// Force over speed.
double damper_at(const Wheel& wheel, double speed) {
  const Curve& curve = wheel.hub.value().damper;
  if (curve.empty())
    return speed < 0 ? wheel.suspension.rebound_damper : wheel.suspension.bump_damper;
  const double probed = sign(speed) * std::max(std::abs(speed), 1e-3);
  return std::max(0.0, value_at(curve, probed) / probed);
}

}  // namespace

void HubSolver::set_loads(const auto& impulse_of) const {
  for (CornerBatch& own : corners_) {
    own.spring_impulse = Quad::of([&](std::size_t lane) {
      return lane < own.wheels->count && own.touching[lane]
                 ? std::max(0.0, impulse_of(own.wheels->first + lane))
                 : 0;
    });
  }
}

HubSolver::HubSolver(std::span<const Wheel> wheels, std::span<CornerBatch> corners,
                     StepContext& step)
    : wheels_(wheels), corners_(corners), step_(step) {
  SB_ASSERT(std::ranges::all_of(wheels, [](const Wheel& wheel) { return wheel.hub.has_value(); }));
  HubStates& states = *step.hubs;
  if (states.size() != wheels.size()) start_at_rest(states);
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    const Wheel& wheel = wheels[i];
    const Hub& hub = wheel.hub.value();
    const double start = std::min<double>(states[i].compression, wheel.suspension.travel);
    const Vec3 way{0, hub.sway, 1};
    const Vec3 at = wheel.probe.hard_point - kUp * (wheel.probe.travel - start);
    // With no mass it has no rate to keep, and most likely follows the ground.
    const double rate = hub.mass > 0 ? states[i].rate : 0;
    const double guess = hub.mass > 0 ? rate : 2 * corners_of(i).stroke.start_rate[i % kLanes];
    hubs_.push_back(
        {.path = vec6(way, cross(at, way)), .start = start, .start_rate = rate, .rate = guess});
  }
  // A rigid tire's deflection is too small to tell its load by.
  set_loads([&](std::size_t i) {
    const Wheel& wheel = wheels_[i];
    const double deflection = corners_of(i).stroke.start[i % kLanes] - hubs_[i].start;
    const double twist = hubs_[i].start - hubs_[wheel.other].start;
    if (deflection < 0) return 0.0;
    if (wheel.hub->mass > 0) return step.dt * wheel.hub->tire_rate * deflection;
    return step.dt * (mean_spring_force(wheel, hubs_[i].start, 0) +
                      wheel.suspension.anti_roll * twist + states[i].link_force);
  });
}

// Spring and tire share what the ground adds to the static stroke as their rates do.
void HubSolver::start_at_rest(HubStates& states) const {
  states.clear();
  for (std::size_t i = 0; i < wheels_.size(); ++i) {
    const Wheel& wheel = wheels_[i];
    const double tire = wheel.hub.value().tire_rate;
    const double more =
        corners_of(i).stroke.start[i % kLanes] - wheel.static_compression - wheel.static_deflection;
    const double compression =
        wheel.static_compression + more * tire / (tire + wheel.suspension.spring);
    states.push_back({static_cast<float>(std::clamp(compression, 0.0, wheel.suspension.travel))});
  }
}

double HubSolver::stroke_of(std::size_t wheel) const {
  return (hubs_[wheel].start_rate + hubs_[wheel].rate) * (step_.dt / 2);
}

double HubSolver::tire_impulse(std::size_t wheel) const {
  const HubMotion& own = hubs_[wheel];
  return own.tire_constant +
         own.tire_slope * (corners_of(wheel).stroke.end_rate[wheel % kLanes] - own.rate);
}

double HubSolver::suspension_impulse(std::size_t wheel) const {
  const HubMotion& own = hubs_[wheel];
  return own.constant + own.own_slope * own.rate +
         own.other_slope * hubs_[wheels_[wheel].other].rate;
}

// At the spring itself, which on a solid axle lies between the wheels.
HubSolver::SpringImpulse HubSolver::spring_impulse(std::size_t wheel) const {
  const Wheel& model = wheels_[wheel];
  const Hub& hub = model.hub.value();
  const double inward = (1 - hub.spring_spread) / 2;
  const double from = mix(hubs_[wheel].start, hubs_[model.other].start, inward);
  const double stroke = mix(stroke_of(wheel), stroke_of(model.other), inward);
  const double end = std::max(from + stroke, 0.0);
  const double rate = model.suspension.spring + 2 * hub.progression * end +
                      (end > hub.bump_stop_start ? hub.bump_stop_rate : 0);
  const double damper = damper_at(model, stroke / step_.dt);
  return {mean_spring_force(model, from, stroke) * step_.dt + damper * stroke,
          rate * step_.dt / 2 + damper};
}

// A solid axle passes side force to the body at one point, so it rolls the body and cannot lift it.
double HubSolver::link_impulse(std::size_t wheel) const {
  const Hub& hub = wheels_[wheel].hub.value();
  const std::size_t other = wheels_[wheel].other;
  const CornerBatch& own = corners_of(wheel);
  const Vec2 grip = own.tire_impulse[wheel % kLanes];
  const double side =
      hub.is_solid ? (grip.y + corners_of(other).tire_impulse.y[other % kLanes]) / 2 : grip.y;
  const bool brakes = grip.x * own.speed.x[wheel % kLanes] < 0;
  return hub.side_lift * side + (brakes ? hub.brake_lift : hub.drive_lift) * grip.x;
}

void HubSolver::relinearize_tire(std::size_t wheel) {
  const Hub& hub = wheels_[wheel].hub.value();
  const CornerBatch& corners = corners_of(wheel);
  const std::size_t lane = wheel % kLanes;
  const double dt = step_.dt;
  HubMotion& own = hubs_[wheel];
  // The trapezoid rule, which leans to the end of the tick for a tire too stiff for it.
  const double z =
      hub.tire_rate * dt / (4 * hub.mass / dt + wheels_[wheel].suspension.bump_damper + 1e-9);
  const double per_meter = hub.tire_rate * dt * (1 - 1 / (2 + square(z))) + hub.tire_damper;
  // A wheel that is far past its stop stores no more energy than the stop's force gives it.
  const Suspension& suspension = wheels_[wheel].suspension;
  const double max_force =
      suspension.max_push_out + mean_spring_force(wheels_[wheel], suspension.travel, 0);
  const double deflection =
      std::min(corners.stroke.start[lane] - own.start, max_force / hub.tire_rate);
  own.tire_slope = per_meter * dt / 2;
  own.tire_constant = deflection * (deflection > 0 ? hub.tire_rate * dt : per_meter) +
                      own.tire_slope * (corners.stroke.start_rate[lane] - own.start_rate);
  if (!corners.touching[lane] || tire_impulse(wheel) <= 0) own.tire_constant = own.tire_slope = 0;
  if (own.stop <= 0) return;
  const double limit = suspension.max_push_out * dt + std::max(spring_impulse(wheel).impulse, 0.0);
  if (tire_impulse(wheel) <= limit) return;
  own.tire_constant = limit;
  own.tire_slope = 0;
}

void HubSolver::relinearize_suspension(std::size_t wheel) {
  const Wheel& model = wheels_[wheel];
  const Hub& hub = model.hub.value();
  const double dt = step_.dt;
  HubMotion& own = hubs_[wheel];
  const HubMotion& other = hubs_[model.other];
  const double inward = (1 - hub.spring_spread) / 2;
  const SpringImpulse near = spring_impulse(wheel);
  const SpringImpulse far = hub.is_solid ? spring_impulse(model.other) : near;
  const double bar = model.suspension.anti_roll * dt;
  const double twist = own.start - other.start + (stroke_of(wheel) - stroke_of(model.other)) / 2;
  own.own_slope =
      (square(1 - inward) * near.slope + square(inward) * far.slope + bar / 2) * (dt / 2);
  own.other_slope = (inward * (1 - inward) * (near.slope + far.slope) - bar / 2) * (dt / 2);
  own.constant = mix(near.impulse, far.impulse, inward) + bar * twist + link_impulse(wheel) -
                 own.own_slope * own.rate - own.other_slope * other.rate;

  // A stop lets the hub just reach it in this tick.
  const double per_meter = (hub.mass > 0 ? 1 : 2) / dt;
  const double allowed = std::clamp(own.rate, -own.start * per_meter,
                                    (model.suspension.travel - own.start) * per_meter);
  own.stop = allowed == own.rate ? 0 : sign(own.rate - allowed);
  if (own.stop == 0) return;
  const double stiffness =
      kHubStopStiffness * (hub.mass + own.own_slope + hub.tire_rate * square(dt));
  own.constant -= stiffness * allowed;
  own.own_slope += stiffness;
}

// For the axle that starts with this wheel.
void HubSolver::eliminate(std::size_t wheel) {
  const std::array pair{wheel, wheels_[wheel].other};
  const Vec3 fallen =
      step_.start.velocity - step_.world_up * (step_.surroundings.environment.gravity * step_.dt);
  std::array<double, 2> resistance{};
  std::array<double, 2> push{};
  for (std::size_t side = 0; side < 2; ++side) {
    HubMotion& own = hubs_[pair[side]];
    const CornerBatch& corners = corners_of(pair[side]);
    const std::size_t lane = pair[side] % kLanes;
    const double mass = wheels_[pair[side]].hub.value().mass;
    resistance[side] = mass + own.tire_slope + own.own_slope;
    push[side] = mass * (own.start_rate + dot(own.path, vec6(fallen, step_.start.spin))) +
                 own.tire_constant + own.tire_slope * corners.ground_rise[lane] - own.constant;
    for (std::size_t j = 0; j < 6; ++j)
      own.coupling[j] = mass * own.path[j] + own.tire_slope * corners.spring_row[j][lane];
  }
  const double across = pair[0] == pair[1] ? 0 : hubs_[wheel].other_slope;
  const double per_determinant = 1 / (resistance[0] * resistance[1] - square(across));
  for (std::size_t side = 0; side < 2; ++side) {
    HubMotion& own = hubs_[pair[side]];
    own.free_rate = (resistance[1 - side] * push[side] - across * push[1 - side]) * per_determinant;
    own.response = {};
    add_scaled(own.response, own.coupling, resistance[1 - side] * per_determinant);
    add_scaled(own.response, hubs_[pair[1 - side]].coupling, -across * per_determinant);
  }
}

bool HubSolver::relinearize() {
  bool converged = true;
  for (std::size_t i = 0; i < hubs_.size(); ++i) {
    const double tire = tire_impulse(i);
    const double suspension = suspension_impulse(i);
    relinearize_tire(i);
    relinearize_suspension(i);
    const double change =
        std::abs(tire_impulse(i) - tire) + std::abs(suspension_impulse(i) - suspension);
    converged = converged && change < kHubTolerance * wheels_[i].tire.static_load * step_.dt;
  }
  for (std::size_t i = 0; i < hubs_.size(); i = wheels_[i].other + 1) eliminate(i);
  for (CornerBatch& own : corners_) {
    const auto of_hubs = [&](double HubMotion::* figure) {
      return Quad::of([&](std::size_t lane) {
        return lane < own.wheels->count ? hubs_[own.wheels->first + lane].*figure : 0;
      });
    };
    own.spring.constant = of_hubs(&HubMotion::tire_constant);
    own.spring.slope = of_hubs(&HubMotion::tire_slope);
    own.spring.bar_slope = 0;
  }
  return converged;
}

void HubSolver::add_to(BodyMatrix& matrix, Vec6& impulse) const {
  for (std::size_t i = 0; i < hubs_.size(); ++i) {
    const HubMotion& own = hubs_[i];
    add_scaled(impulse, own.path, wheels_[i].hub.value().mass * own.start_rate);
    add_scaled(impulse, own.coupling, -own.free_rate);
    for (std::size_t row = 0; row < 6; ++row) {
      for (std::size_t column = 0; column <= row; ++column)
        matrix.add(row, column, -own.coupling[row] * own.response[column]);
    }
  }
}

void HubSolver::read_solution(const Vec6& body_velocity) {
  for (HubMotion& own : hubs_) own.rate = own.free_rate - dot(own.response, body_velocity);
  set_loads([&](std::size_t i) { return tire_impulse(i); });
}

void HubSolver::finish() {
  Vec6 reaction{};
  for (std::size_t i = 0; i < hubs_.size(); ++i) {
    const HubMotion& own = hubs_[i];
    const double mass = wheels_[i].hub.value().mass;
    const double rate = mass > 0 ? clamp_abs(own.rate, kMaxHubRate) : 0;
    const double end = std::clamp(own.start + stroke_of(i), 0.0, wheels_[i].suspension.travel);
    const double link_force = mass > 0 ? 0 : clamp_abs(link_impulse(i) / step_.dt, kMaxLinkForce);
    add_scaled(reaction, own.path, mass * (own.start_rate - rate));
    (*step_.hubs)[i] = {static_cast<float>(end + 0.0), static_cast<float>(rate + 0.0),
                        static_cast<float>(link_force + 0.0)};
    step_.outcome.busy |= std::abs(rate) > kRestingHubRate;
  }
  step_.next.velocity += Vec3{reaction[0], reaction[1], reaction[2]} * step_.body.inverse_mass;
  step_.next.spin +=
      component_product({reaction[3], reaction[4], reaction[5]}, step_.body.inverse_inertia);
}

}  // namespace switchback
