// What a key can be bound to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "client/desktop/control/post.h"

namespace switchback::desktop {

enum class Action : std::uint8_t {
  // Driving.
  kForward,
  kBackward,
  kLeft,
  kRight,
  kHandbrake,
  kClutch,
  kRise,
  kSink,
  kStrafeLeft,
  kStrafeRight,
  kAimLeft,
  kAimRight,
  kAimUp,
  kAimDown,
  kHitch,
  kRope,
  kShiftUp,
  kShiftDown,
  kFlip,
  kReset,
  // The client's own.
  kLeaveOrEnter,
  kNextSeat,
  kCallVehicle,
  kToggleGhosts,
  kResync,
  kToggleNetwork,
  kTogglePhysics,
  kToggleTuning,
  kMute,
  kWatchNext,
  kChat,
  kFullscreen,
  kQuit,
};
inline constexpr std::size_t kActionCount = static_cast<std::size_t>(Action::kQuit) + 1;

// By SDL's scancode, which is a key's place: W, A, S and D are in a cluster on every layout.
std::optional<Action> action_of(int scancode, Role role);

}  // namespace switchback::desktop
