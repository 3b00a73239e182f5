// What a key, a button or an axis can be bound to.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace switchback::desktop {

// What the player's seat, or lack of one, makes of the driving keys.
enum class ControlScheme : std::uint8_t {
  kSpectator,
  kFreeCamera,
  kPassenger,
  kGunner,
  // Drivers.
  kWheels,    // steers, and has a handbrake
  kStunts,    // the same, and it boosts or jumps, and has no gear lever
  kSteering,  // only steers
  kStrafing,  // also moves sideways
  kFlight,
};

enum class Action : std::uint8_t {
  // Driving, analog.
  kForward,
  kBackward,
  kLeft,
  kRight,
  kBrake,
  kClutch,
  kRise,
  kSink,
  kStrafeLeft,
  kStrafeRight,
  kAimLeft,
  kAimRight,
  kAimUp,
  kAimDown,
  kArmUp,
  kArmDown,
  kTwistLeft,
  kTwistRight,
  kModeLeft,
  kModeRight,
  kModeUp,
  kModeDown,
  // Driving, on or off.
  kHandbrake,
  kHitch,
  kRope,
  kShiftUp,
  kShiftDown,
  kFlip,
  kReset,
  kFire,
  kNextArm,
  kTurnLoad,
  kBoost,
  kJump,
  kButton1,
  kButton2,
  kButton3,
  kButton4,
  // The client's own.
  kLeaveOrEnter,
  kNextSeat,
  kLock,
  kCallVehicle,
  kToggleGhosts,
  kResync,
  kSwitchCorrection,
  kToggleNetwork,
  kTogglePhysics,
  kToggleTuning,
  kMute,
  kNextCamera,
  kWatchNext,
  kChat,
  kHelp,
  kFullscreen,
  kQuit,
};
inline constexpr std::size_t kActionCount = static_cast<std::size_t>(Action::kQuit) + 1;

// As in the bindings file.
constexpr auto enum_names(Action /*tag*/) {
  return std::to_array<std::string_view>(
      {"forward",      "backward",     "left",         "right",          "brake",
       "clutch",       "rise",         "sink",         "strafe_left",    "strafe_right",
       "aim_left",     "aim_right",    "aim_up",       "aim_down",       "arm_up",
       "arm_down",     "twist_left",   "twist_right",  "mode_left",      "mode_right",
       "mode_up",      "mode_down",    "handbrake",    "hitch",          "rope",
       "shift_up",     "shift_down",   "flip",         "reset",          "fire",
       "next_arm",     "turn_load",    "boost",        "jump",           "button_1",
       "button_2",     "button_3",     "button_4",     "leave_or_enter", "next_seat",
       "lock",         "call_vehicle", "ghosts",       "resync",         "correction_mode",
       "network_view", "physics_view", "tuning_panel", "mute",           "next_camera",
       "watch_next",   "chat",         "help",         "full_screen",    "quit"});
}
static_assert(enum_names(Action{}).size() == kActionCount);

std::optional<Action> action_named(std::string_view name);

constexpr bool is_analog(Action action) { return action < Action::kHandbrake; }

// What a bound action does under a scheme, which reuses the keys that it has no other use for: the
// handbrake's key makes an aircraft rise, for example.
Action remap_action(ControlScheme scheme, Action action);

}  // namespace switchback::desktop
