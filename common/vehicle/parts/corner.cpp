#include "common/vehicle/parts/corner.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

// A wheel against a near wall would need an endless load to compress its spring.
constexpr double kLeastUprightNormal = 0.3;
// The tread is a spring beside the tire's damper, with this time constant in seconds. It lets go as
// the wheel rolls, over this distance in meters.
constexpr double kTreadTime = 0.1;
constexpr double kTreadRelaxation = 0.05;
constexpr double kMostTread = 0.5;        // m
constexpr double kAntiLockSpeed = 1.5;    // m/s below which the wheels may lock
constexpr double kSlideTolerance = 0.01;  // of the friction limit
constexpr double kTurnsToRotation = 65536;

Vec2 times(Vec2 a, Vec2 b) { return {a.x * b.x, a.y * b.y}; }
Vec3 direction_of(const Six& row) { return {row[0], row[1], row[2]}; }

}  // namespace

Corner::Corner(const Wheel& model, const WheelState& state, const Probe& probe,
               const GroundSample& ground, const Six& body_velocity, double tick)
    : wheel(&model),
      sample(&ground),
      dt(tick),
      touching(ground.contacts > 0),
      start_spin(state.spin),
      spin(state.spin) {
  if (!touching) return;
  // The hub slides along the body's up axis, so it must rise 1 / (normal · up) for each meter that
  // the body nears the ground. By virtual work, the load exceeds the spring's force by the same.
  const double true_leverage = 1 / std::max(ground.normal.z, kLeastUprightNormal);
  const Vec3 normal = model.axis_normals ? kUp : ground.normal;
  leverage = model.axis_normals ? 1 : true_leverage;
  const Vec3 axle{-probe.heading.y, probe.heading.x, 0};
  const Vec3 along = normalized(cross(axle, normal), kForward);
  const Vec3 across = cross(normal, along);
  spring_row = row_at(ground.point, normal * leverage);
  along_row = row_at(ground.point, along);
  across_row = row_at(ground.point, across);
  ground_rise = dot(ground.next_velocity, normal) * leverage;
  ground_speed = {dot(ground.next_velocity, along), dot(ground.next_velocity, across)};

  double rate = dot(ground.velocity, normal) * leverage - dot(spring_row, body_velocity);
  if (model.axis_normals) {
    // The force ignores the ground's tilt, but the damper must still feel the wheel climb it.
    const double true_rate =
        true_leverage * (dot(ground.velocity, ground.normal) -
                         dot(row_at(ground.point, ground.normal), body_velocity));
    ground_rise += true_rate - rate;
    rate = true_rate;
  }
  stroke = {model.suspension.travel - ground.drop, rate, rate};
  speed = {dot(along_row, body_velocity) - dot(ground.velocity, along),
           dot(across_row, body_velocity) - dot(ground.velocity, across)};

  // The stretch grows by the slip that the last tick really ended with, after its collisions too.
  holds = model.tire.holds && std::abs(speed.x) < kCreepSpeed;
  if (holds) tread = Vec2{state.tread_along, state.tread_across} + slip() * dt;
}

void Corner::take(const WheelDemand& demand) {
  if (touching) {
    grip = grip_for(wheel->tire, slip(), speed.x, demand.grip * sample->friction);
    if (holds) {
      grip.stiffness = grip.stiffness * (1 + dt / kTreadTime);
      tread_pull = tread * (1 / (kTreadTime + dt));
    }
  }
  own_drive = drive_impulse = demand.drive * dt;
  set_brake(demand);
  choose_tire_mode(false, true);
  set_spin_law();
}

void Corner::set_brake(const WheelDemand& demand) {
  const double resistance = wheel->rolling_resistance + (touching ? sample->rolling_resistance : 0);
  const double rolling = resistance * load_impulse() * wheel->radius();
  double braking = demand.brake * dt;
  if (demand.anti_lock && braking > 0 && std::abs(speed.x) > kAntiLockSpeed) {
    braking = std::clamp(traction_limit(-sign(speed.x)) - rolling, 0.0, braking);
  }
  most_brake = braking + rolling;
  if (spin != 0 || most_brake == 0) brake = spin > 0 ? Bound::kLeast : Bound::kMost;
}

double Corner::gripping_impulse() const {
  const double load = load_impulse();
  const Tire& model = wheel->tire;
  if (model.load_sensitivity == 0) return std::min(load, model.max_load * dt);
  return gripping_load(model, load / dt) * dt;
}

double Corner::usage_squared(Vec2 impulse, double gripping) const {
  const Vec2& limit = grip.limit;
  return (square(impulse.x * limit.y) + square(impulse.y * limit.x)) /
         square(limit.x * limit.y * gripping);
}

double Corner::brake_needed(double tire_along) const {
  return wheel->radius() * tire_along - wheel->inertia * start_spin - drive_impulse;
}

bool Corner::choose_tire_mode(bool cautious, bool first) {
  const double gripping = gripping_impulse();
  const Vec2 solved = tire_impulse;
  if (gripping * grip.limit.x * grip.limit.y <= 1e-30) {
    tire = {};
    tire_impulse = {};
    slides = false;
    return solved == Vec2{};
  }
  const Vec2 now = slip();
  const Vec2 stiffness = grip.stiffness * gripping;
  const Vec2 wanted = times(stiffness, now);
  const double usage2 = usage_squared(wanted, gripping);
  // A sliding tire whose slip has reversed passed through gripping on the way.
  const bool reversed = slides && !cautious && dot(now, slide_direction) < 0;
  const bool gripped = !slides && tire.xx + tire.yy > 0;
  if (usage2 <= 1 || reversed) {
    slides = false;
    if (gripped) return true;
    tire = {.xx = stiffness.x, .yy = stiffness.y};
    tire_impulse = reversed ? Vec2{} : wanted;
    return false;
  }

  const double scale = 1 / std::sqrt(usage2);
  tire_impulse = wanted * scale;
  slides = true;
  slide_direction = tire_impulse;
  const Vec2 secant = stiffness * scale;
  tire = {.xx = secant.x, .yy = secant.y};
  if (!cautious) {
    // Newton's tangent: more slip the same way adds no force, and slip across it turns the force.
    // That is the secant less its part along the present slip.
    const double per_power = 1 / dot(tire_impulse, now);
    tire = {tire_impulse, secant.x - square(tire_impulse.x) * per_power,
            -tire_impulse.x * tire_impulse.y * per_power,
            secant.y - square(tire_impulse.y) * per_power};
  }
  return !first && usage_squared(solved - tire_impulse, gripping) < square(kSlideTolerance);
}

// I (ω - ω0) = drive + brake - r × the tire's impulse, solved for ω.
void Corner::set_spin_law() {
  if (brake == Bound::kHolding) {
    spin_law = {};
    return;
  }
  const double radius = wheel->radius();
  const double per_impulse = 1 / (wheel->inertia + radius * radius * tire.xx);
  const double impulse = wheel->inertia * start_spin + own_drive +
                         (brake == Bound::kLeast ? -most_brake : most_brake) -
                         radius * tire.at(tread_pull).x;
  spin_law = {impulse * per_impulse, per_impulse, Vec2{tire.xx, tire.xy} * (radius * per_impulse)};
}

void Corner::follow(const Six& body_velocity, double coupled_impulse) {
  if (touching) {
    stroke.end_rate = ground_rise - dot(spring_row, body_velocity);
    speed = Vec2{dot(along_row, body_velocity), dot(across_row, body_velocity)} - ground_speed;
  }
  drive_impulse = own_drive + coupled_impulse;
  spin = spin_law.base + spin_law.per_impulse * coupled_impulse + dot(spin_law.per_speed, speed);
  tire_impulse = tire.at(slip());
}

bool Corner::choose_modes(Caution& caution) {
  const Bound before = brake;
  const bool reversed =
      brake != Bound::kHolding && most_brake > 0 && (brake == Bound::kLeast) != (spin > 0);
  if (reversed && caution.may_switch()) {
    brake = Bound::kHolding;
    spin = 0;
  }
  const bool tire_stands = choose_tire_mode(caution.on, false);
  const double needed = brake_needed(tire_impulse.x);
  const bool overpowered = before == Bound::kHolding && std::abs(needed) > most_brake;
  if (overpowered && caution.may_switch()) brake = needed < 0 ? Bound::kLeast : Bound::kMost;
  set_spin_law();
  return tire_stands && !reversed && !overpowered;
}

void Corner::finish(bool solved, WheelState& state) {
  const double gripping = gripping_impulse();
  double kept = 0;
  if (gripping * grip.limit.x * grip.limit.y > 1e-30) {
    const double usage2 = usage_squared(tire_impulse, gripping);
    if (usage2 > 1) tire_impulse = tire_impulse * (1 / std::sqrt(usage2));
    // A sliding tread stretches no further than friction can pull it.
    if (holds) kept = 1 / std::sqrt(std::max(1.0, usage_squared(times(grip.stiffness, slip()), 1)));
  } else {
    tire_impulse = {};
  }

  const double needed = brake_needed(tire_impulse.x);
  brake_impulse = clamp_abs(needed, most_brake);
  // Impulses that do not quite agree would fling a light wheel.
  if (solved) spin = (brake_impulse - needed) / wheel->inertia;
  spin = clamp_abs(spin, kMaxShaftSpeed);

  if (holds) kept /= 1 + std::abs(spin) * wheel->radius() * dt / kTreadRelaxation;
  // Rounded through a positive number, since a cast rounds toward zero.
  const double turned = (start_spin + spin) * dt * (kTurnsToRotation / (4 * kPi)) + 0x1p32 + 0.5;
  state = {static_cast<float>(spin), static_cast<float>(clamp_abs(tread.x * kept, kMostTread)),
           static_cast<float>(clamp_abs(tread.y * kept, kMostTread)),
           static_cast<std::uint16_t>(state.rotation + static_cast<std::uint64_t>(turned))};
}

double Corner::traction_limit(double direction) const {
  const Tire& model = wheel->tire;
  const double reference = std::max(std::abs(speed.x), kCreepSpeed);
  const double best_spin =
      (direction * speed.x + model.along.extremum_slip * reference) / wheel->radius();
  const double sideways = speed.y / (reference * model.across.extremum_slip);
  const double pull = gripping_impulse() * grip.limit.x / std::sqrt(1 + sideways * sideways);
  return pull * wheel->radius() + wheel->inertia * (best_spin - direction * start_spin);
}

Vec3 Corner::contact_impulse() const {
  return direction_of(spring_row) * spring_impulse + direction_of(along_row) * tire_impulse.x +
         direction_of(across_row) * tire_impulse.y;
}

void Corner::describe(WheelTelemetry& telemetry) const {
  const Probe& probe = wheel->probe;
  telemetry.radius = probe.radius;
  telemetry.width = 2 * probe.half_width;
  telemetry.travel = probe.travel;
  telemetry.compression = std::clamp(stroke.start, 0.0, probe.travel);
  telemetry.hub = probe.hard_point - kUp * (probe.travel - telemetry.compression);
  telemetry.spin = start_spin;
  telemetry.motor_torque = drive_impulse / dt;
  telemetry.brake_torque = std::abs(brake_impulse) / dt;
  telemetry.on_ground = touching && (stroke.start >= 0 || spring_impulse > 0);
  if (!telemetry.on_ground) return;

  const double reference = std::max(std::abs(speed.x), kCreepSpeed);
  telemetry.contact_count = sample->contacts;
  telemetry.surface = sample->surface;
  telemetry.contact_point = sample->point;
  telemetry.normal = direction_of(spring_row) / leverage;
  telemetry.along = direction_of(along_row);
  telemetry.across = direction_of(across_row);
  telemetry.load = load_impulse() / dt;
  telemetry.slip_ratio = (spin * probe.radius - speed.x) / reference;
  telemetry.slip_angle = trig::atan2(speed.y, reference);
  telemetry.normal_impulse = load_impulse();
  telemetry.along_impulse = tire_impulse.x;
  telemetry.across_impulse = tire_impulse.y;
}

}  // namespace switchback
