#include "client/desktop/ui/action_labels.h"

namespace switchback::desktop::ui {
namespace {

constexpr auto kDriving = std::to_array<ActionLabel>({
    {Action::kForward, "controls.action.forward"},
    {Action::kBackward, "controls.action.backward"},
    {Action::kLeft, "controls.action.left"},
    {Action::kRight, "controls.action.right"},
    {Action::kBrake, "controls.action.brake"},
    {Action::kHandbrake, "controls.action.handbrake"},
    {Action::kShiftUp, "controls.action.shift_up"},
    {Action::kShiftDown, "controls.action.shift_down"},
    {Action::kClutch, "controls.action.clutch"},
    {Action::kRise, "controls.action.rise"},
    {Action::kSink, "controls.action.sink"},
    {Action::kStrafeLeft, "controls.action.strafe_left"},
    {Action::kStrafeRight, "controls.action.strafe_right"},
    {Action::kFlip, "controls.action.flip"},
    {Action::kReset, "controls.action.reset"},
});

constexpr auto kSeats = std::to_array<ActionLabel>({
    {Action::kNextCamera, "controls.action.next_camera"},
    {Action::kAimLeft, "controls.action.aim_left"},
    {Action::kAimRight, "controls.action.aim_right"},
    {Action::kAimUp, "controls.action.aim_up"},
    {Action::kAimDown, "controls.action.aim_down"},
    {Action::kWatchNext, "controls.action.watch_next"},
    {Action::kLeaveOrEnter, "controls.action.leave_or_enter"},
    {Action::kNextSeat, "controls.action.next_seat"},
    {Action::kLock, "controls.action.lock"},
    {Action::kCallVehicle, "controls.action.call_vehicle"},
    {Action::kHitch, "controls.action.hitch"},
    {Action::kRope, "controls.action.rope"},
    {Action::kFire, "controls.action.fire"},
    {Action::kArmUp, "controls.action.arm_up"},
    {Action::kArmDown, "controls.action.arm_down"},
    {Action::kTwistLeft, "controls.action.twist_left"},
    {Action::kTwistRight, "controls.action.twist_right"},
    {Action::kNextArm, "controls.action.next_arm"},
    {Action::kTurnLoad, "controls.action.turn_load"},
});

constexpr auto kTools = std::to_array<ActionLabel>({
    {Action::kToggleNetwork, "controls.action.network_view"},
    {Action::kToggleGhosts, "controls.action.ghosts"},
    {Action::kResync, "controls.action.resync"},
    {Action::kSwitchCorrection, "controls.action.correction_mode"},
    {Action::kTogglePhysics, "controls.action.physics_view"},
    {Action::kToggleTuning, "controls.action.tuning_panel"},
    {Action::kChat, "controls.action.chat"},
    {Action::kMute, "controls.action.mute"},
    {Action::kFullscreen, "controls.action.full_screen"},
    {Action::kHelp, "controls.action.help"},
    {Action::kQuit, "controls.action.quit"},
});

static_assert(kDriving.size() + kSeats.size() + kTools.size() == kActionCount);

}  // namespace

std::array<ActionGroup, 3> action_groups() {
  return {{{"controls.group.driving", kDriving},
           {"controls.group.seats", kSeats},
           {"controls.group.tools", kTools}}};
}

std::string_view label_of(Action action) {
  for (const ActionGroup& group : action_groups()) {
    for (const ActionLabel& each : group.actions) {
      if (each.action == action) return each.label;
    }
  }
  return {};
}

}  // namespace switchback::desktop::ui
