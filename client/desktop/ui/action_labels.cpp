#include "client/desktop/ui/action_labels.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

using enum Action;

constexpr auto kDriving = std::array{kForward,   kBackward,   kLeft,        kRight,  kBrake,
                                     kHandbrake, kShiftUp,    kShiftDown,   kClutch, kRise,
                                     kSink,      kStrafeLeft, kStrafeRight, kFlip,   kReset};

constexpr auto kSeats =
    std::array{kNextCamera, kAimLeft,   kAimRight,    kAimUp,   kAimDown, kWatchNext, kLeaveOrEnter,
               kNextSeat,   kLock,      kCallVehicle, kHitch,   kRope,    kFire,      kArmUp,
               kArmDown,    kTwistLeft, kTwistRight,  kNextArm, kTurnLoad};

constexpr auto kTools = std::array{kToggleNetwork, kToggleGhosts, kResync, kSwitchCorrection,
                                   kTogglePhysics, kToggleTuning, kChat,   kMute,
                                   kFullscreen,    kHelp,         kQuit};

static_assert(kDriving.size() + kSeats.size() + kTools.size() == kActionCount);

}  // namespace

std::array<ActionGroup, 3> action_groups() {
  return {{{"controls.group.driving", kDriving},
           {"controls.group.seats", kSeats},
           {"controls.group.tools", kTools}}};
}

std::string label_of(Action action) {
  return tr(
      fmt::format("controls.action.{}", enum_names(action)[static_cast<std::size_t>(action)]));
}

}  // namespace switchback::desktop::ui
