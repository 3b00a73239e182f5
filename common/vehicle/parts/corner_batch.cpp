#include "common/vehicle/parts/corner_batch.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/core/vectorized.h"

namespace switchback {
namespace {

// A wheel against a near wall would need an endless load to compress its spring.
constexpr double kMinUprightNormal = 0.3;
// The tread is a spring beside the tire's damper, with this time constant in seconds. It lets go as
// the wheel rolls, over this distance in meters.
constexpr double kTreadTime = 0.1;
constexpr double kTreadRelaxation = 0.05;
constexpr double kMaxTread = 0.5;         // m
constexpr double kAntiLockSpeed = 1.5;    // m/s below which the wheels may lock
constexpr double kSlideTolerance = 0.01;  // of the friction limit
constexpr double kMaxHalfTurn = 0.2;      // rad
constexpr double kTurnsToRotation = 65536;
constexpr double kNoGrip = 1e-30;

Vec3 direction_of(const JacobianRows& row, std::size_t lane) {
  return {row[0][lane], row[1][lane], row[2][lane]};
}

// The lanes that may switch mode in this round, of those that want to.
QuadMask may_switch(const QuadMask& wanting, SwitchLimiter& limiter) {
  if (!limiter.on) return wanting;
  return QuadMask::of([&](std::size_t lane) { return wanting[lane] && limiter.may_switch(); });
}

}  // namespace

// NOLINTNEXTLINE(*-member-init): each quad is set before it is read, in vector instructions
CornerBatch::CornerBatch(const WheelBatch& models, const WheelStates& states,
                         const Surroundings& surroundings, const Vec6& body_velocity, double tick)
    : wheels(&models), samples(lanes_from(surroundings.ground, models.first)), dt(tick) {
  vectorized([&] {
    const LaneItems<WheelState> own = lanes_from(states, wheels->first);
    touching = wheels->real & (gather(samples, [](const auto& each) { return each.contacts; }) > 0);
    heading = gather(lanes_from(surroundings.probes, wheels->first), &WheelProbe::heading);
    spin = start_spin =
        choose(wheels->real, gather(own, [](const auto& each) { return each.spin; }), 0);
    spring.mode = kUnloaded;
    spring.lifts_other = slides = QuadMask{};
    slip_offset = slide_direction = tire_impulse = tread = {0, 0};
    tire.xx = tire.yy = 0;
    build_contact_rows(body_velocity);

    if (wheels->tires.each[0]->is_detailed) {
      // The tread keeps it as the stretch that would give the same force.
      relaxed_slip = gather(own, [](const auto& each) { return each.tread_across; }) *
                     abs(speed.x) * (1 / kTreadRelaxation);
      ignores_roll = (abs(speed.x) >= kCreepSpeed) & QuadMask::of([&](std::size_t lane) {
                       return !wheels->tires.each[lane]->roll_moves_contact;
                     });
      ignored_slip = choose(ignores_roll, across_row[3] * body_velocity[3], 0);
    }
    // The stretch grows by the slip that the last tick really ended with, after its collisions too.
    holds = touching & (abs(speed.x) < (wheels->tires.each[0]->holds ? kCreepSpeed : 0));
    if (!any_lane(holds)) return;
    const Quad2 stretch{gather(own, [](const auto& each) { return each.tread_along; }),
                        gather(own, [](const auto& each) { return each.tread_across; })};
    tread = choose(holds, stretch + slip() * dt, tread);
  });
}

inline void CornerBatch::build_contact_rows(const Vec6& body_velocity) {
  const Quad3 nothing{0, 0, 0};
  const Quad3 point = gather(samples, &GroundSample::point);
  const Quad3 true_normal = choose(touching, gather(samples, &GroundSample::normal), nothing);
  const Quad3 velocity = gather(samples, &GroundSample::velocity);
  const Quad3 next_velocity = gather(samples, &GroundSample::next_velocity);
  // The hub slides along the body's up axis, so it must rise 1 / (normal · up) for each meter that
  // the body nears the ground. By virtual work, the load exceeds the spring's force by the same.
  const Quad true_leverage = 1 / max(true_normal.z, kMinUprightNormal);
  const bool axis_normals = wheels->each[0]->axis_normals;
  const Quad3 normal = axis_normals ? Quad3{0, 0, choose(touching, 1, 0)} : true_normal;
  leverage = axis_normals ? 1 : true_leverage;
  const Quad3 axle{-heading.y, heading.x, 0};
  const Quad3 start_along = choose(touching, normalized(cross(axle, normal), kForward), nothing);
  const Quad3 start_across = cross(normal, start_along);
  // The wheel turns with the body during the tick, so its force has the direction of the tick's
  // middle. The speeds at the start and at the end are each half a turn from that.
  const Vec3 body_spin{body_velocity[3], body_velocity[4], body_velocity[5]};
  const Quad half_turn = clamp_abs(dot(broadcast(body_spin), normal) * (dt / 2), kMaxHalfTurn);
  const Quad cosine = 1 - half_turn * half_turn * 0.5;
  const Quad3 along = start_along * cosine + start_across * half_turn;
  const Quad3 across = start_across * cosine - start_along * half_turn;
  spring_row = jacobian_rows(point, normal * leverage);
  along_row = jacobian_rows(point, along);
  across_row = jacobian_rows(point, across);
  ground_rise = dot(next_velocity, normal) * leverage;

  Quad rate = dot(velocity, normal) * leverage - dot(spring_row, body_velocity);
  if (axis_normals) {
    // The force ignores the ground's tilt, but the damper must still feel the wheel climb it.
    const Quad true_rate = true_leverage * (dot(velocity, true_normal) -
                                            dot(jacobian_rows(point, true_normal), body_velocity));
    ground_rise += true_rate - rate;
    rate = true_rate;
  }
  stroke.start =
      choose(touching, wheels->suspension.travel - gather(samples, &GroundSample::drop), -1);
  stroke.start_rate = stroke.end_rate = rate;
  const Quad2 middle{dot(along_row, body_velocity) - dot(velocity, along),
                     dot(across_row, body_velocity) - dot(velocity, across)};
  const Quad2 turned = Quad2{-middle.y, middle.x} * half_turn;
  speed = middle + turned;
  ground_speed = Quad2{dot(next_velocity, along), dot(next_velocity, across)} + turned;
}

inline Quad CornerBatch::gripping_impulse() const {
  return gripping_load(wheels->tires, load_impulse() * (1 / dt)) * dt;
}

inline Quad CornerBatch::usage_squared(const Quad2& impulse, const Quad& gripping) const {
  const Quad2& limit = grip.limit;
  return (square(impulse.x * limit.y) + square(impulse.y * limit.x)) /
         square(limit.x * limit.y * gripping);
}

inline Quad CornerBatch::brake_needed() const {
  return wheels->radius * tire_impulse.x - wheels->inertia * start_spin - drive_impulse;
}

void CornerBatch::set_demands(std::span<const WheelDemand> demands) {
  vectorized([&] {
    const LaneItems<WheelDemand> own = lanes_from(demands, wheels->first);
    const Quad friction = choose(touching, gather(samples, &GroundSample::friction), 0);
    const Quad2 scale = gather(own, &WheelDemand::grip) * friction;
    const bool is_detailed = wheels->tires.each[0]->is_detailed;
    is_detailed ? find_detailed_grip(scale)
                : find_grips(wheels->tires, slip(), speed.x, scale, grip);
    if (any_lane(holds)) {
      grip.stiffness = grip.stiffness * choose(holds, 1 + dt / kTreadTime, 1);
      slip_offset = slip_offset + tread * (1 / (kTreadTime + dt));
    }
    if (is_detailed) {
      relax_side_slip();
    } else if (wheels->tires.each[0]->model !=
               TireModel::kArcade) {  // which counts on the slip at the end
      average_side_slip();
    }
    own_drive = drive_impulse = choose(wheels->real, gather(own, &WheelDemand::drive) * dt, 0);
    set_brake(own);
    choose_tire_modes(false);
    set_spin_law();
  });
}

// The weight of the start against the end, for something that settles in 1 / z ticks. The end alone
// lags by half a tick, and the mean rings once z is large. With this, an error decays by
// 1 / (1 + z + z² / 2) a tick.
inline Quad weight_of_start(const Quad& z) { return 1 / (1 + z); }

inline void CornerBatch::average_side_slip() {
  const Quad start = choose(holds, 0, weight_of_start(grip.stiffness.y * (kGravity * dt)));
  grip.stiffness.y = grip.stiffness.y / (1 + start);
  slip_offset.y = slip_offset.y * (1 + start) - speed.y * start;
}

inline void CornerBatch::find_detailed_grip(const Quad2& friction) {
  const Quad rolling = abs(speed.x);
  // Camber thrust is that of a slip angle, so it too saturates.
  slip_offset.y = rolling * lean * gather(wheels->tires.each, &Tire::camber_slip) + ignored_slip;
  Quad2 felt = slip();
  relaxes = touching & (rolling >= kCreepSpeed) &
            (gather(wheels->tires.each, &Tire::relaxation_length) > 0);
  felt.y = choose(relaxes, relaxed_slip, felt.y);
  find_detailed_grips(wheels->tires, felt, speed.x, friction, load_impulse() * (1 / dt), lean,
                      grip);

  // The trail shrinks to nothing at the peak, as the rear of the contact patch comes to slide.
  const Quad peak = wheels->tires.extremum_slip.y * max(rolling, kCreepSpeed);
  trail = gather(wheels->tires.each, &Tire::trail) * max(1 - abs(felt.y) / peak, 0) *
          clamp_abs(speed.x, 1);
  const Quad3 normal = cross(Quad3{along_row[0], along_row[1], along_row[2]},
                             Quad3{across_row[0], across_row[1], across_row[2]});
  across_row[3] -= normal.x * trail;
  across_row[4] -= normal.y * trail;
  across_row[5] -= normal.z * trail;

  // Of the moment about the body's own left axis, this much turns a rolled body on the ground.
  const Quad swing = choose(ignores_roll, along_row[4] * normal.y, 0);
  along_row[3] -= normal.x * swing;
  along_row[4] -= normal.y * swing;
  along_row[5] -= normal.z * swing;
}

// The carcass's slip q follows the contact's s by dq/dt = (s - q) u / σ. With a = u dt / σ and a
// weight θ on the end of the tick, the force is that of (q₀ + θ a s) / (1 + θ a).
inline void CornerBatch::relax_side_slip() {
  const Quad rate =
      choose(relaxes, abs(speed.x) * dt / gather(wheels->tires.each, &Tire::relaxation_length), 1);
  const Quad end_weight = 1 / (1 + weight_of_start(rate));
  const Quad following = end_weight * rate;
  const Quad full_stiffness = grip.stiffness.y;
  grip.stiffness.y = full_stiffness * choose(relaxes, following / (1 + following), 1);
  slip_offset.y += choose(relaxes, relaxed_slip / following, 0);
  if (wheels->tires.each[0]->model != TireModel::kArcade) average_side_slip();
  const Quad share = choose(full_stiffness > 0, grip.stiffness.y / full_stiffness, 0);
  relaxed_slip_law = {relaxed_slip * (1 - 1 / end_weight), share / end_weight};
}

inline void CornerBatch::set_brake(const LaneItems<WheelDemand>& demands) {
  const Quad resistance =
      wheels->rolling_resistance + gather(samples, &GroundSample::rolling_resistance);
  const Quad rolling = resistance * load_impulse() * wheels->radius;
  Quad braking = choose(wheels->real, gather(demands, &WheelDemand::brake) * dt, 0);
  if (const QuadMask at_speed = (braking > 0) & (abs(speed.x) > kAntiLockSpeed);
      any_lane(at_speed)) {
    Quad traction;
    find_traction(-sign(speed.x), traction);
    const auto anti_lock = QuadMask::of([&](std::size_t lane) { return demands[lane]->anti_lock; });
    braking = choose(at_speed & anti_lock, clamp(traction - rolling, 0, braking), braking);
  }
  max_brake = braking + rolling;
  brake_sign = choose(equal(spin, 0) & (max_brake > 0), 0, choose(spin > 0, -1, 1));
}

inline bool CornerBatch::choose_tire_modes(bool limited) {
  const Quad gripping = gripping_impulse();
  const QuadMask loaded = gripping * grip.limit.x * grip.limit.y > kNoGrip;
  const Quad2 solved = tire_impulse;
  const Quad2 none{0, 0};
  const Quad2 now = slip();
  const Quad2 stiffness = choose(loaded, grip.stiffness * gripping, none);
  const Quad2 wanted = component_product(stiffness, now);
  const Quad usage2 = usage_squared(wanted, gripping);
  // A sliding tire whose slip has reversed passed through gripping on the way.
  const QuadMask reversed = limited ? QuadMask{} : slides & (dot(now, slide_direction) < 0);
  const QuadMask gripped = ~slides & (tire.xx + tire.yy > 0);
  slides = loaded & (usage2 > 1) & ~reversed;
  // One that goes on gripping keeps the law that it was solved with.
  const QuadMask keeps = loaded & gripped & ~slides;
  tire = {none, choose(keeps, tire.xx, stiffness.x), 0, choose(keeps, tire.yy, stiffness.y)};
  tire_impulse = choose(keeps, solved, choose(reversed, none, wanted));
  QuadMask converged = keeps | (~loaded & equal(solved.x, 0) & equal(solved.y, 0));
  if (!any_lane(slides)) return !any_lane(~converged);

  const Quad scale = 1 / sqrt(usage2);
  const Quad2 sliding = choose(slides, wanted * scale, none);
  const Quad2 secant = stiffness * scale;
  slide_direction = sliding;
  tire_impulse = choose(slides, sliding, tire_impulse);
  // Newton's tangent: more slip the same way adds no force, and slip across it turns the force.
  // That is the secant less its part along the present slip.
  const Quad per_power = limited ? 0 : choose(slides, 1 / dot(sliding, now), 0);
  tire = {limited ? none : sliding,
          choose(slides, secant.x - square(sliding.x) * per_power, tire.xx),
          -sliding.x * sliding.y * per_power,
          choose(slides, secant.y - square(sliding.y) * per_power, tire.yy)};
  converged =
      converged | (slides & (usage_squared(solved - sliding, gripping) < square(kSlideTolerance)));
  return !any_lane(~converged);
}

// I (ω - ω0) = drive + brake - r × the tire's impulse, solved for ω.
inline void CornerBatch::set_spin_law() {
  const Quad per_impulse =
      abs(brake_sign) / (wheels->inertia + wheels->radius * wheels->radius * tire.xx);
  const Quad impulse = wheels->inertia * start_spin + own_drive + brake_sign * max_brake -
                       wheels->radius * tire.at(slip_offset).x;
  spin_law = {impulse * per_impulse, per_impulse,
              Quad2{tire.xx, tire.xy} * (wheels->radius * per_impulse)};
}

bool CornerBatch::choose_modes(SwitchLimiter& limiter) {
  bool converged = false;
  vectorized([&] {
    const QuadMask held = equal(brake_sign, 0);
    const QuadMask reversed = ~held & (max_brake > 0) & ((brake_sign < 0) ^ (spin > 0));
    const QuadMask caught = may_switch(reversed, limiter);
    brake_sign = choose(caught, 0, brake_sign);
    spin = choose(caught, 0, spin);
    const bool tires_converged = choose_tire_modes(limiter.on);
    const Quad needed = brake_needed();
    const QuadMask overpowered = held & (abs(needed) > max_brake);
    brake_sign = choose(may_switch(overpowered, limiter), sign(needed), brake_sign);
    set_spin_law();
    converged = tires_converged && !any_lane(reversed | overpowered);
  });
  return converged;
}

void CornerBatch::finish(bool solved, WheelStates& states) {
  vectorized([&] {
    const Quad gripping = gripping_impulse();
    const QuadMask loaded = gripping * grip.limit.x * grip.limit.y > kNoGrip;
    const Quad usage2 = usage_squared(tire_impulse, gripping);
    if (any_lane(usage2 > 1)) tire_impulse = tire_impulse * (1 / sqrt(max(usage2, 1)));
    tire_impulse = choose(loaded, tire_impulse, Quad2{0, 0});
    const Quad2 last_slip = slip();

    const Quad needed = brake_needed();
    brake_impulse = clamp_abs(needed, max_brake);
    // Impulses that do not quite agree would fling a light wheel.
    spin = clamp_abs(solved ? (brake_impulse - needed) / wheels->inertia : spin, kMaxShaftSpeed);

    if (any_lane(holds)) {
      // A sliding tread stretches no further than friction can pull it.
      const Quad pulled =
          sqrt(max(usage_squared(component_product(grip.stiffness, last_slip), 1), 1));
      const Quad relaxed = 1 + abs(spin) * wheels->radius * (dt / kTreadRelaxation);
      const Quad2 kept = tread * choose(holds & loaded, 1 / (pulled * relaxed), 0);
      tread = {clamp_abs(kept.x, kMaxTread), clamp_abs(kept.y, kMaxTread)};
    }
    if (wheels->tires.each[0]->is_detailed) {
      const Quad relaxed = relaxed_slip_law.x + relaxed_slip_law.y * last_slip.y;
      tread.y =
          choose(relaxes, clamp_abs(relaxed * kTreadRelaxation / abs(speed.x), kMaxTread), tread.y);
    }
    // Rounded through a positive number, since a cast rounds toward zero.
    const Quad turned = (start_spin + spin) * dt * (kTurnsToRotation / (4 * kPi)) + 0x1p32 + 0.5;
    for (std::size_t lane = 0; lane < wheels->count; ++lane) {
      WheelState& state = states[wheels->first + lane];
      // Adding 0 leaves no negative zero in a state.
      state = {
          static_cast<float>(spin[lane] + 0.0), static_cast<float>(tread.x[lane] + 0.0),
          static_cast<float>(tread.y[lane] + 0.0),
          static_cast<std::uint16_t>(state.rotation + static_cast<std::int64_t>(turned[lane]))};
    }
  });
}

void CornerBatch::find_traction(const Quad& direction, Quad& limit) const {
  vectorized([&] {
    const Quad reference = max(abs(speed.x), kCreepSpeed);
    const Quad best_along = wheels->tires.extremum_slip.x;
    const Quad best_across = wheels->tires.extremum_slip.y;
    const Quad best_spin = (direction * speed.x + best_along * reference) / wheels->radius;
    const Quad sideways = speed.y / (reference * best_across);
    const Quad pull = gripping_impulse() * grip.limit.x / sqrt(1 + sideways * sideways);
    limit = pull * wheels->radius + wheels->inertia * (best_spin - direction * start_spin);
  });
}

void CornerBatch::write_telemetry(std::size_t lane, WheelTelemetry& telemetry) const {
  const WheelProbe& probe = wheels->each[lane]->probe;
  telemetry.hard_point = probe.hard_point;
  telemetry.is_ray = probe.is_ray;
  telemetry.radius = probe.radius;
  telemetry.width = 2 * probe.half_width;
  telemetry.travel = probe.travel;
  telemetry.compression = std::clamp(stroke.start[lane], 0.0, probe.travel);
  telemetry.hub = probe.hard_point - kUp * (probe.travel - telemetry.compression);
  telemetry.steer_angle = trig::atan2(-heading.y[lane], heading.x[lane]);
  telemetry.spin = start_spin[lane];
  telemetry.motor_torque = drive_impulse[lane] / dt;
  telemetry.brake_torque = std::abs(brake_impulse[lane]) / dt;
  telemetry.on_ground = touching[lane] && (stroke.start[lane] >= 0 || spring_impulse[lane] > 0);
  if (!telemetry.on_ground) return;

  const double reference = std::max(std::abs(speed.x[lane]), kCreepSpeed);
  telemetry.contact_count = samples[lane]->contacts;
  telemetry.surface = samples[lane]->surface;
  telemetry.contact_point = samples[lane]->point;
  telemetry.normal = direction_of(spring_row, lane) / leverage[lane];
  telemetry.along = direction_of(along_row, lane);
  telemetry.across = direction_of(across_row, lane);
  telemetry.normal_impulse = spring_impulse[lane] * leverage[lane];
  telemetry.load = telemetry.normal_impulse / dt;
  telemetry.grip_limit =
      grip.limit[lane] * gripping_load(*wheels->tires.each[lane], telemetry.load);
  telemetry.slip_ratio = (spin[lane] * probe.radius - speed.x[lane]) / reference;
  telemetry.slip_angle = trig::atan2(speed.y[lane], reference);
  telemetry.along_impulse = tire_impulse.x[lane];
  telemetry.across_impulse = tire_impulse.y[lane];
  if (wheels->tires.each[0]->is_detailed)
    telemetry.aligning_torque = -trail[lane] * tire_impulse.y[lane] / dt;
}

}  // namespace switchback
