// What the operator's controls do to an arm.
#include <algorithm>

#include "common/core/scalar.h"
#include "common/gear/arms/active_arm.h"

namespace switchback {
namespace {

constexpr double kTwistRate = 1.5;  // rad/s
constexpr double kJawRate = 4;      // of its travel, each second
constexpr double kThrustSpeed = 6;  // m/s

bool was_pressed(const SimBody& owner, bool Input::* button) {
  return owner.state->controls.*button && !(owner.last_controls.*button) &&
         !owner.state->is_wrecked();
}

void move_target(const ActiveArm& arm, const Input& controls, double dt) {
  if (!controls.works_arm()) return;
  ArmState& state = *arm.state;
  const Vec3 way{controls.arm_forward, -controls.arm_right, controls.arm_up};
  const Vec3 wanted = widen(state.target) + way * (arm.params->speed_mps * dt);
  state.target = narrow(arm.pivot() + clamp_length(wanted - arm.pivot(), arm.params->reach_m));
  state.twist = static_cast<float>(wrap_angle(state.twist - controls.arm_twist * kTwistRate * dt));
}

void press_grip(ActiveArm& arm) {
  ArmState& state = *arm.state;
  if (!arm.params->harpoon) {
    state.closing = !state.closing;
    if (state.hold) release_hold(arm);
  } else if (!state.hold) {
    arm.tool->joint_motion.velocity += kForward * kThrustSpeed;
  } else if (arm.is_seated()) {
    state.hold->winching = !state.hold->winching;
    state.cable = static_cast<float>(
        std::min(kMaxToolDistance,
                 distance(arm.owner->frame.to_world(arm.pivot()), arm.tool->frame.origin)));
  }
}

}  // namespace

// Each in turn, and then all the claws together if there are several.
void select_arms(const SimBody& owner) {
  if (!was_pressed(owner, &Input::next_arm)) return;
  ArmStates& arms = owner.state->arms;
  const std::vector<ArmParams>& params = owner.params().arms;
  const auto is_claw = [](const ArmParams& each) { return !each.harpoon; };
  const bool was_one = std::ranges::count_if(arms, &ArmState::selected) == 1;
  const auto next = static_cast<std::size_t>(
      was_one ? std::ranges::find_if(arms, &ArmState::selected) - arms.begin() + 1 : 0);
  const bool together = next == arms.size() && std::ranges::count_if(params, is_claw) > 1;
  for (std::size_t i = 0; i < arms.size(); ++i) {
    arms[i].selected = together ? is_claw(params[i]) : i == next % arms.size();
  }
}

void apply_arm_controls(ActiveArm& arm, double dt) {
  ArmState& state = *arm.state;
  const SimBody& owner = *arm.owner;
  const Input& controls = owner.state->controls;
  if (owner.state->is_wrecked()) {
    if (state.hold) release_hold(arm);
  } else if (state.selected) {
    if (arm.is_winching()) {
      const HarpoonParams& harpoon = *arm.params->harpoon;
      const double wanted = state.cable + controls.arm_forward * harpoon.winch_mps * dt;
      state.cable = static_cast<float>(std::clamp(wanted, 1.0, harpoon.cable_m));
    } else {
      move_target(arm, controls, dt);
    }
    if (was_pressed(owner, &Input::grip)) press_grip(arm);
    if (was_pressed(owner, &Input::turn_load) && arm.is_seated() &&
        arm.load->gripping_attachments == 1 && !arm.params->harpoon && state.hold->turn_left == 0) {
      state.hold->turn_left = static_cast<float>(kPi);
    }
  }
  // A claw that has closed on nothing opens again.
  if (state.jaw == 1 && !state.hold) state.closing = false;
  state.jaw = static_cast<float>(move_toward(state.jaw, state.closing ? 1 : 0, kJawRate * dt));
}

}  // namespace switchback
