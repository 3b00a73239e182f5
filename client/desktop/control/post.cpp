#include "client/desktop/control/post.h"

#include "client/desktop/start/names.h"
#include "client/desktop/text/catalog.h"

namespace switchback::desktop {
namespace {

Role driver_of(const KindParams& kind) {
  if (std::holds_alternative<TankParams>(kind)) return Role::kTracks;
  if (std::holds_alternative<HovercraftParams>(kind)) return Role::kHover;
  if (std::holds_alternative<HelicopterParams>(kind)) return Role::kPilot;
  return std::holds_alternative<BoatParams>(kind) ? Role::kHelm : Role::kWheels;
}

std::vector<KeyHint> moving_hints(Role role) {
  using enum Action;
  const KeyHint drive{{kForward, kBackward}, "hud.key.drive"};
  const KeyHint steer{{kLeft, kRight}, "hud.key.steer"};
  const KeyHint fly{{kForward, kLeft, kBackward, kRight}, "hud.key.fly"};
  const KeyHint sideways{{kShiftDown, kShiftUp}, "hud.key.sideways"};
  const KeyHint height{{kHandbrake, kClutch}, "hud.key.height"};
  switch (role) {
    case Role::kSpectator:
      return {{{kWatchNext}, "hud.key.next_player"}, {{kNextCamera}, "hud.key.camera"}};
    case Role::kFreeCamera:
      return {fly, height, {{kCallVehicle}, "hud.key.call"}};
    case Role::kPassenger:
      return {{{kLeaveOrEnter}, "hud.key.leave"}};
    case Role::kGunner:
      return {{{kLeft, kRight}, "hud.key.turn"}, {{kForward, kBackward}, "hud.key.elevate"}};
    case Role::kWheels:
      return {drive, steer, {{kHandbrake}, "hud.key.handbrake"}};
    case Role::kHover:
      return {drive, steer, sideways};
    case Role::kPilot:
      return {height, fly, sideways};
    case Role::kTracks:
    case Role::kHelm:
      break;
  }
  return {drive, steer};
}

}  // namespace

Post post_of(const VehicleParams& params, const SeatView& seat) {
  const Role rider = seat.aims ? Role::kGunner : Role::kPassenger;
  return {.role = seat.drives ? driver_of(params.kind) : rider,
          .aims = seat.aims && params.turret.has_value(),
          .can_hitch = seat.drives && params.towing.hitch_m.has_value(),
          .has_other_seats = params.seats.size() > 1,
          .fires = seat.aims && params.turret && params.turret->gun,
          .works_arms = seat.aims && !params.arms.empty()};
}

std::string describe_seat(const Catalog& words, const VehicleParams& params, const SeatView& seat) {
  const std::vector<SeatParams> seats = seats_of(params);
  std::string name = vehicle_title(words, params.name);
  if (seat.index >= seats.size()) return name;
  constexpr auto kRoles =
      std::to_array<std::string_view>({"hud.seat.driver", "hud.seat.gunner", "hud.seat.passenger"});
  const std::string role = words(kRoles[static_cast<std::size_t>(seats[seat.index].role)]);
  if (seats.size() == 1) return words("hud.seat.only", name, role);
  return words("hud.seat.numbered", name, role, seat.index + 1, seats.size());
}

std::vector<KeyHint> hints_for(const Post& post) {
  using enum Action;
  std::vector<KeyHint> hints = moving_hints(post.role);
  if (post.works_arms) {
    // The line has room for no more, and the driving keys are the usual ones.
    const bool seated = post.role == Role::kGunner;
    return {{seated ? std::vector{kForward, kLeft, kBackward, kRight}
                    : std::vector{kAimUp, kAimLeft, kAimDown, kAimRight},
             "hud.key.arm"},
            {seated ? std::vector{kShiftDown, kShiftUp} : std::vector{kArmDown, kArmUp},
             "hud.key.arm_height"},
            {{seated ? kHandbrake : kFire}, "hud.key.grip"},
            {{kNextArm}, "hud.key.next_arm"},
            {{kHelp}, "hud.key.help"}};
  }
  if (post.fires) hints.push_back({{post.drives() ? kFire : kHandbrake}, "hud.key.fire"});
  if (post.drives() && post.aims)
    hints.push_back({{kAimUp, kAimLeft, kAimDown, kAimRight}, "hud.key.aim"});
  if (post.can_hitch) hints.push_back({{kHitch}, "hud.key.hitch"});
  if (post.has_other_seats && !post.drives()) hints.push_back({{kNextSeat}, "hud.key.next_seat"});
  hints.push_back({{kHelp}, "hud.key.help"});
  return hints;
}

}  // namespace switchback::desktop
