#include "client/desktop/input/input_builder.h"

#include "common/core/assert.h"
#include "common/core/scalar.h"

namespace switchback::desktop {
namespace {

// Full travels a second.
constexpr double kSteerRate = 3.5;  // at a standstill
constexpr double kCenterRate = 5;
constexpr double kPedalRate = 8;
constexpr double kArmRate = 3;
constexpr double kClutchReleaseRate = 3;
constexpr double kHalfRateSpeed = 8;   // m/s at which steering is half as quick
constexpr double kMaxAimRateDeg = 90;  // a second

double smooth_steering(double from, double to, double seconds, double speed) {
  if (from * (to - from) < 0)
    return move_toward(from, from * to > 0 ? to : 0, kCenterRate * seconds);
  return move_toward(from, to, kSteerRate * seconds / (1 + std::abs(speed) / kHalfRateSpeed));
}

// A pedal takes a moment to go down, and comes up at once.
double smooth_pedal(double from, double to, double seconds) {
  return move_toward(from * to > 0 ? from : 0, to, kPedalRate * seconds);
}

bool steers(Action action) { return action == Action::kLeft || action == Action::kRight; }

void write_aim(Input& input, Vec2 aim) {
  input.aim_yaw = static_cast<float>(aim.x / kPi);
  input.aim_pitch = static_cast<float>(aim.y / (kPi / 2));
}

}  // namespace

AimLimits aim_limits(const TurretParams& turret) {
  // Keys move the aim no faster than the turret turns, so that it stops when they come up.
  return {radians(turret.yaw_limit_deg),
          radians(turret.pitch_range_deg.x),
          radians(turret.pitch_range_deg.y),
          {radians(std::min(turret.yaw_rate_deg_per_s, kMaxAimRateDeg)),
           radians(std::min(turret.pitch_rate_deg_per_s, kMaxAimRateDeg))}};
}

void InputBuilder::press(std::int64_t key, Action action) {
  move(key, action, 1, false);
  tapped_.set(static_cast<std::size_t>(action));
  if (action == Action::kShiftUp) ++last_.shift_up;
  if (action == Action::kShiftDown) ++last_.shift_down;
  if (action == Action::kFlip) ++last_.flip;
  if (action == Action::kReset) ++last_.reset;
  if (action == Action::kHitch) ++last_.hitch;
  if (action == Action::kRope) ++last_.rope;
  if (action == Action::kJump) ++last_.jump;
}

void InputBuilder::move(std::int64_t key, Action action, double amount, bool direct) {
  SB_ASSERT(amount >= 0 && amount <= 1);
  held_[key] = {action, amount};
  if (steers(action) && amount > 0) steers_directly_ = direct;
}

Vec2 InputBuilder::aim_axes() const {
  return {axis(Action::kAimRight, Action::kAimLeft), axis(Action::kAimUp, Action::kAimDown)};
}

void InputBuilder::set_aim(Vec2 aim, const AimLimits& limits) {
  limits_ = limits;
  aim_ = limited(aim);
  write_aim(last_, aim_);
}

Input InputBuilder::build(double tick_seconds, double speed) const {
  Input next = last_;
  const double steer = axis(Action::kRight, Action::kLeft);
  next.steer = static_cast<float>(
      steers_directly_ ? steer : smooth_steering(last_.steer, steer, tick_seconds, speed));
  next.aids_off = aids_off_;
  next.aids_off.steering |= steers_directly_;
  next.throttle = static_cast<float>(
      smooth_pedal(last_.throttle, axis(Action::kForward, Action::kBackward), tick_seconds));
  next.brake = static_cast<float>(std::max(
      amount(Action::kBrake), std::min(amount(Action::kForward), amount(Action::kBackward))));
  next.rise = static_cast<float>(
      smooth_pedal(last_.rise, axis(Action::kRise, Action::kSink), tick_seconds));
  next.clutch = static_cast<float>(
      std::max(amount(Action::kClutch), last_.clutch - kClutchReleaseRate * tick_seconds));
  next.handbrake = amount(Action::kHandbrake) > 0;
  next.strafe = static_cast<float>(
      smooth_pedal(last_.strafe, axis(Action::kStrafeRight, Action::kStrafeLeft), tick_seconds));
  const Vec2 rate{aim_axes().x * limits_.key_rate.x, aim_axes().y * limits_.key_rate.y};
  write_aim(next, limited(aim_ + rate * tick_seconds));
  next.fire = amount(Action::kFire) > 0;
  next.boost = amount(Action::kBoost) > 0;
  next.mode_buttons = {amount(Action::kButton1) > 0, amount(Action::kButton2) > 0,
                       amount(Action::kButton3) > 0, amount(Action::kButton4) > 0};
  next.mode_x = static_cast<float>(axis(Action::kModeRight, Action::kModeLeft));
  next.mode_y = static_cast<float>(axis(Action::kModeUp, Action::kModeDown));
  build_arm_input(next, tick_seconds);
  return next;
}

// An arm gathers speed, so that a tap on a key is a small move.
void InputBuilder::build_arm_input(Input& next, double tick_seconds) const {
  const auto eased = [&](float from, double to) {
    return static_cast<float>(
        controls_arms_ ? move_toward(from * to > 0 ? from : 0, to, kArmRate * tick_seconds) : 0);
  };
  next.arm_forward = eased(last_.arm_forward, aim_axes().y);
  next.arm_right = eased(last_.arm_right, aim_axes().x);
  next.arm_up = eased(last_.arm_up, axis(Action::kArmUp, Action::kArmDown));
  next.arm_twist = eased(last_.arm_twist, axis(Action::kTwistRight, Action::kTwistLeft));
  next.grip = controls_arms_ && next.fire;
  next.next_arm = controls_arms_ && amount(Action::kNextArm) > 0;
  next.turn_load = controls_arms_ && amount(Action::kTurnLoad) > 0;
}

void InputBuilder::commit(const Input& used) {
  last_ = used;
  aim_ = {used.aim_yaw * kPi, used.aim_pitch * (kPi / 2)};
  tapped_.reset();
}

double InputBuilder::amount(Action action) const {
  double largest = tapped_.test(static_cast<std::size_t>(action)) ? 1 : 0;
  for (const auto& [key, hold] : held_) {
    if (hold.action == action) largest = std::max(largest, hold.amount);
  }
  return largest;
}

Vec2 InputBuilder::limited(Vec2 aim) const {
  return {limits_.yaw >= kPi ? wrap_angle(aim.x) : clamp_abs(aim.x, limits_.yaw),
          std::clamp(aim.y, limits_.lowest, limits_.highest)};
}

double InputBuilder::axis(Action positive, Action negative) const {
  return amount(positive) - amount(negative);
}

}  // namespace switchback::desktop
