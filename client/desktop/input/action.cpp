#include "client/desktop/input/action.h"

#include <algorithm>

namespace switchback::desktop {

std::optional<Action> action_named(std::string_view name) {
  const auto names = enum_names(Action{});
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Action>(found - names.begin());
}

Action remap_action(ControlScheme scheme, Action action) {
  const bool flies = scheme == ControlScheme::kFlight || scheme == ControlScheme::kFreeCamera ||
                     scheme == ControlScheme::kSpectator;
  if (flies && action == Action::kHandbrake) return Action::kRise;
  if (flies && action == Action::kClutch) return Action::kSink;
  if (flies || scheme == ControlScheme::kStrafing) {
    if (action == Action::kShiftDown) return Action::kStrafeLeft;
    if (action == Action::kShiftUp) return Action::kStrafeRight;
  }
  if (scheme == ControlScheme::kStunts) {
    if (action == Action::kClutch) return Action::kBoost;
    if (action == Action::kShiftUp) return Action::kJump;
  }
  if (scheme == ControlScheme::kGunner) {
    if (action == Action::kForward) return Action::kAimUp;
    if (action == Action::kBackward) return Action::kAimDown;
    if (action == Action::kLeft) return Action::kAimLeft;
    if (action == Action::kRight) return Action::kAimRight;
    if (action == Action::kHandbrake) return Action::kFire;
    if (action == Action::kShiftUp) return Action::kArmUp;
    if (action == Action::kShiftDown) return Action::kArmDown;
    if (action == Action::kHitch) return Action::kTwistLeft;
    if (action == Action::kRope) return Action::kTwistRight;
    if (action == Action::kClutch) return Action::kNextArm;
    if (action == Action::kFlip) return Action::kTurnLoad;
  }
  return action;
}

}  // namespace switchback::desktop
