#include "common/vehicle/kinds/tank/tank.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/vehicle/parts/powertrain.h"
#include "common/vehicle/parts/wheel_solver.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kUnlimitedImpulse = 1e12;  // N·m·s
// The brakes hold a tank that is left alone below this speed, in m/s.
constexpr double kParkingSpeed = 0.3;
// Above this speed, in m/s, a throttle against the motion is braking.
constexpr double kBrakingSpeed = 1;
constexpr double kLightThrottle = 0.5;

// A split of torque sets a yawing moment, not a rate, and past the tracks' side grip nothing
// opposes it. So the steering eases off from half of this sideways acceleration, in m/s², to none
// at it.
constexpr double kMaxTurnAcceleration = 9;
// Under throttle, a slower tank may yaw no faster than one at this speed, in m/s.
constexpr double kTightTurnSpeed = 6;
// Each m/s of sliding out of the turn counts as this much more acceleration.
constexpr double kSlideWeight = 1.5;

// The steering by which the torque is split.
float split_steering(const Input& controls, double speed, const Twist& motion) {
  const double drive = controls.throttle < 0 ? -1 : 1;
  // The outside track takes the greater share, so a throttle that brakes would drag the nose out of
  // the turn. The tracks then swap roles.
  const bool braking = controls.throttle != 0 && drive * speed < -kBrakingSpeed;
  const double steer = braking ? -controls.steer : controls.steer;
  const double pace = std::max(std::abs(speed), controls.throttle != 0 ? kTightTurnSpeed : 0);
  const double slide = clamp_abs(speed, 1) * motion.velocity.y;
  const double turning = sign(drive * steer) * (kSlideWeight * slide - motion.spin.z * pace);
  return static_cast<float>(steer * saturate(2 * (1 - turning / kMaxTurnAcceleration)));
}

std::vector<Wheel> build_road_wheels(const TankParams& params, const BodyParams& body) {
  std::vector<Wheel> wheels = build_wheels(body, params.tire, params.axles);
  const double track_length = wheels.front().probe.hard_point.x - wheels.back().probe.hard_point.x;
  for (Wheel& wheel : wheels) {
    wheel.probe.track_length = track_length;
    wheel.probe.track_pressure =
        body.mass_kg * kGravity / (4 * wheel.probe.half_width * track_length);
  }
  return wheels;
}

}  // namespace

void Tank::check(const Params& params, const VehicleParams& whole, Problems& problems) {
  check_tire(params.tire, problems);
  check_axles(whole.body, params.tire, params.axles, problems);
  check_curve(params.tracks.inside_torque_by_speed_mps, "tracks.inside_torque_by_speed_mps",
              problems);
  if (std::ranges::any_of(params.axles, [](const AxleParams& axle) {
        return axle.track_m == 0 || axle.left.radius_m || axle.right.radius_m || axle.tire;
      })) {
    problems.add("axle", "a tank's road wheels come in pairs, all with the one tire");
  }
}

void Tank::check_plausibility(const Params& params, const VehicleParams& whole,
                              Problems& warnings) {
  check_axle_plausibility(whole.body, params.tire, params.axles, warnings);
}

Tank::Tank(const Params& params, const VehicleParams& whole)
    : KindOnWheels(build_road_wheels(params, whole.body)), tracks_(params.tracks) {
  for (std::size_t i = 0; i < wheels_.size(); ++i) {
    const AxleParams& axle = params.axles[wheels_[i].axle];
    loses_grip_in_turns_.push_back((i % 2 == 0 ? axle.left : axle.right).steer_factor > 0);
    sides_[i % 2][i] = 2.0 / static_cast<double>(wheels_.size());
    if (i < 2) continue;
    Shaft& link = links_.emplace_back();
    link[i] = 1;
    link[i - 2] = -1;
  }
}

VehicleSpec Tank::spec(const Params& params, const BodyParams& body) const {
  VehicleSpec spec = spec_on_wheels(body, wheels_);
  const double free_spin = tracks_.torque_nm / std::max(2 * tracks_.damping_nms, 1e-9);
  spec.top_speed = std::min(tracks_.direct_speed_mps.value_or(free_spin * wheels_[0].radius()),
                            body.max_speed_mps);
  spec.locomotion = Locomotion::kSkidSteer;
  spec.wheels = {.tire = params.tire,
                 .axles = params.axles,
                 .tracked = true,
                 .drive_torque = tracks_.torque_nm,
                 .turn_grip_loss = tracks_.turn_grip_loss};
  return spec;
}

VehicleReadout Tank::readout(const Params& /*params*/, const ReadoutContext& context) {
  const double load = std::max(context.throttle(), 0.7 * std::abs(context.state.controls.steer));
  return {governed_sound(8, 600, 2300, std::abs(context.telemetry.speed) / 15, load)};
}

// The sizes of the two add up to the engine's torque at this throttle. That could not turn slow
// tracks against their grip, so their difference is made up to what turns the tank in place. At
// speed this fades out as the throttle opens.
Tank::Pair Tank::torques(const Input& controls, double speed) const {
  const double steering = std::abs(controls.steer);
  const double share = mix(
      0.5, clamp_abs(value_at(tracks_.inside_torque_by_speed_mps, std::abs(speed)), 1), steering);
  const double total = controls.throttle * tracks_.torque_nm;
  const double fade = std::max({0.0, 1 - std::abs(controls.throttle) / kLightThrottle,
                                1 - std::abs(speed) / kTightTurnSpeed});
  const double lacking = tracks_.turn_in_place_throttle * steering * tracks_.torque_nm -
                         (1 - std::abs(share) - share) * std::abs(total);
  const double pivot = sign(controls.throttle) * fade * std::max(lacking, 0.0) / 2;
  const double outside = (1 - std::abs(share)) * total + pivot;
  const double inside = share * total - pivot;
  return controls.steer > 0 ? Pair{outside, inside} : Pair{inside, outside};
}

void Tank::add_track_drive(const Input& controls, double dt, Couplings& couplings) const {
  for (std::size_t side = 0; side < 2; ++side) {
    if (tracks_.direct_speed_mps) {
      const double share =
          clamp_abs(controls.throttle + (side == 0 ? controls.steer : -controls.steer), 1);
      const double limit = tracks_.torque_nm / 2 * dt;
      couplings.push_back({.shaft = &sides_[side],
                           .target = share * *tracks_.direct_speed_mps / wheels_[0].radius(),
                           .min = -limit,
                           .max = limit});
    } else if (tracks_.damping_nms > 0) {
      // A damper is a coupling to rest that gives way in proportion to its impulse.
      couplings.push_back({.shaft = &sides_[side],
                           .compliance = 1 / (tracks_.damping_nms * dt),
                           .min = -kUnlimitedImpulse,
                           .max = kUnlimitedImpulse});
    }
  }
}

void Tank::step(State& state, StepContext& step) const {
  const Input& controls = step.controls;
  const double wanted_loss = tracks_.turn_grip_loss * std::abs(controls.steer);
  state.grip_loss = static_cast<float>(
      move_toward(state.grip_loss, wanted_loss, tracks_.turn_grip_rate_per_s * step.dt));

  WheelSolver solver(wheels_, state.wheels, step);
  const double speed = solver.ground_speed();
  const bool driven = controls.throttle != 0 || controls.steer != 0;
  const bool parked = controls.handbrake || (!driven && std::abs(speed) < kParkingSpeed);
  const double brake = parked ? 1 : controls.brake;
  Input split = controls;
  split.steer = split_steering(controls, speed, step.start);
  if (tracks_.max_reverse_speed_mps && controls.throttle < 0) {
    // Never quite shut, or the steering would change sides.
    split.throttle *= static_cast<float>(
        std::max(reverse_throttle_share(speed, *tracks_.max_reverse_speed_mps), 1e-3));
  }
  const Pair torque = tracks_.direct_speed_mps ? Pair{} : torques(split, speed);
  solver.set_demands([&](std::size_t i) {
    return WheelDemand{.brake = brake * wheels_[i].brake_torque,
                       .drive = torque[i % 2] * sides_[i % 2][i],
                       .grip = {1, loses_grip_in_turns_[i] ? 1.0 - state.grip_loss : 1.0}};
  });
  Couplings couplings;
  // Set directly, the tracks too steer as a car does in reverse.
  Input direct = controls;
  if (controls.throttle < 0 && speed < kBrakingSpeed) direct.steer = -controls.steer;
  add_track_drive(direct, step.dt, couplings);
  for (const Shaft& link : links_) {
    couplings.push_back({.shaft = &link, .min = -kUnlimitedImpulse, .max = kUnlimitedImpulse});
  }
  solver.solve(couplings, 0);

  step.outcome.busy |= driven || state.grip_loss > 0;
  if (step.telemetry != nullptr) step.telemetry->braking = controls.brake > 0;
}

}  // namespace switchback
