// What the operator's controls do to an arm.
#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/arms/limb.h"

namespace switchback {
namespace {

constexpr double kTwistRate = 1.5;  // rad/s
constexpr double kJawRate = 4;      // of its travel, each second
constexpr double kThrustSpeed = 6;  // m/s

bool went_down(const Actor& owner, bool Input::* button) {
  return owner.state->controls.*button && !(owner.last_controls.*button) &&
         !owner.state->is_wrecked();
}

void move_target(const Limb& limb, const Input& controls, double dt) {
  if (!controls.works_arm()) return;
  ArmState& arm = *limb.state;
  const Vec3 way{controls.arm_forward, -controls.arm_right, controls.arm_up};
  const Vec3 wanted = widen(arm.target) + way * (limb.params->speed_mps * dt);
  arm.target = narrow(limb.pivot() + clamp_length(wanted - limb.pivot(), limb.params->reach_m));
  arm.twist = static_cast<float>(wrap_angle(arm.twist - controls.arm_twist * kTwistRate * dt));
}

void press_grip(Limb& limb) {
  ArmState& arm = *limb.state;
  if (!limb.params->harpoon) {
    arm.closing = !arm.closing;
    if (arm.hold) let_go(limb);
  } else if (!arm.hold) {
    limb.tool->pull.velocity += kForward * kThrustSpeed;
  } else if (limb.is_seated()) {
    arm.hold->winching = !arm.hold->winching;
    arm.cable = static_cast<float>(
        std::min(kFarthestTool,
                 distance(limb.owner->frame.to_world(limb.pivot()), limb.tool->frame.origin)));
  }
}

}  // namespace

// Each in turn, and then all the claws together if there are several.
void select_arms(const Actor& owner) {
  if (!went_down(owner, &Input::next_arm)) return;
  ArmStates& arms = owner.state->arms;
  const std::vector<ArmParams>& params = owner.model->vehicle.params().arms;
  const auto is_claw = [](const ArmParams& arm) { return !arm.harpoon; };
  const bool was_one = std::ranges::count_if(arms, &ArmState::selected) == 1;
  const auto next = static_cast<std::size_t>(
      was_one ? std::ranges::find_if(arms, &ArmState::selected) - arms.begin() + 1 : 0);
  const bool together = next == arms.size() && std::ranges::count_if(params, is_claw) > 1;
  for (std::size_t i = 0; i < arms.size(); ++i) {
    arms[i].selected = together ? is_claw(params[i]) : i == next % arms.size();
  }
}

void operate(Limb& limb, double dt) {
  ArmState& arm = *limb.state;
  const Actor& owner = *limb.owner;
  const Input& controls = owner.state->controls;
  if (owner.state->is_wrecked()) {
    if (arm.hold) let_go(limb);
  } else if (arm.selected) {
    if (limb.is_winching()) {
      const HarpoonParams& harpoon = *limb.params->harpoon;
      const double wanted = arm.cable + controls.arm_forward * harpoon.winch_mps * dt;
      arm.cable = static_cast<float>(std::clamp(wanted, 1.0, harpoon.cable_m));
    } else {
      move_target(limb, controls, dt);
    }
    if (went_down(owner, &Input::grip)) press_grip(limb);
    if (went_down(owner, &Input::turn_load) && limb.is_seated() && limb.load->grapplers == 1 &&
        !limb.params->harpoon && arm.hold->turn_left == 0) {
      arm.hold->turn_left = static_cast<float>(kPi);
    }
  }
  // A claw that has closed on nothing opens again.
  if (arm.jaw == 1 && !arm.hold) arm.closing = false;
  arm.jaw = static_cast<float>(move_toward(arm.jaw, arm.closing ? 1 : 0, kJawRate * dt));
}

}  // namespace switchback
