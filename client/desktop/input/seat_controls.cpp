#include "client/desktop/input/seat_controls.h"

#include "client/desktop/text/catalog.h"

namespace switchback::desktop {
namespace {

// Besides the one for help. More would run into the minimap.
constexpr std::size_t kMaxKeyHints = 7;

ControlScheme driving_scheme(const VehicleParams& params, const VehicleSpec& spec) {
  const Locomotion locomotion = spec.locomotion;
  if (locomotion == Locomotion::kFans) return ControlScheme::kStrafing;
  if (locomotion == Locomotion::kRotor) return ControlScheme::kFlight;
  const auto& gearbox = spec.powertrain.gearbox;
  if ((params.boost || params.jump) && (!gearbox || gearbox->automatic))
    return ControlScheme::kStunts;
  const bool has_no_handbrake =
      locomotion == Locomotion::kSkidSteer || locomotion == Locomotion::kPropeller;
  return has_no_handbrake ? ControlScheme::kSteering : ControlScheme::kWheels;
}

std::vector<KeyHint> moving_hints(ControlScheme scheme) {
  using enum Action;
  const KeyHint drive{{kForward, kBackward}, "hud.key.drive"};
  const KeyHint steer{{kLeft, kRight}, "hud.key.steer"};
  const KeyHint fly{{kForward, kLeft, kBackward, kRight}, "hud.key.fly"};
  const KeyHint sideways{{kShiftDown, kShiftUp}, "hud.key.sideways"};
  const KeyHint height{{kHandbrake, kClutch}, "hud.key.height"};
  switch (scheme) {
    case ControlScheme::kSpectator:
      return {{{kWatchNext}, "hud.key.next_player"}, {{kNextCamera}, "hud.key.camera"}};
    case ControlScheme::kFreeCamera:
      return {fly, height, {{kCallVehicle}, "hud.key.call"}};
    case ControlScheme::kPassenger:
      return {{{kLeaveOrEnter}, "hud.key.leave"}};
    case ControlScheme::kGunner:
      return {{{kLeft, kRight}, "hud.key.turn"}, {{kForward, kBackward}, "hud.key.elevate"}};
    case ControlScheme::kWheels:
    case ControlScheme::kStunts:
      return {drive, steer, {{kHandbrake}, "hud.key.handbrake"}};
    case ControlScheme::kStrafing:
      return {drive, steer, sideways};
    case ControlScheme::kFlight:
      return {height, fly, sideways};
    case ControlScheme::kSteering:
      break;
  }
  return {drive, steer};
}

}  // namespace

SeatControls seat_controls_of(const VehicleParams& params, const VehicleSpec& spec,
                              const SeatView& seat) {
  const ControlScheme rider = seat.aims ? ControlScheme::kGunner : ControlScheme::kPassenger;
  return {.scheme = seat.drives ? driving_scheme(params, spec) : rider,
          .aims = seat.aims && params.turret.has_value(),
          .can_hitch = seat.drives && params.towing.hitch_m.has_value(),
          .has_other_seats = params.seats.size() > 1,
          .fires = seat.aims && params.turret && params.turret->gun,
          .controls_arms = seat.aims && !params.arms.empty(),
          .boosts = seat.drives && params.boost,
          .jumps = seat.drives && params.jump};
}

std::string describe_seat(const Catalog& catalog, const VehicleParams& params,
                          const SeatView& seat) {
  const std::vector<SeatParams> seats = seats_of(params);
  std::string name = vehicle_title(catalog, params.name);
  if (seat.index >= seats.size()) return name;
  constexpr auto kRoles =
      std::to_array<std::string_view>({"hud.seat.driver", "hud.seat.gunner", "hud.seat.passenger"});
  const std::string role = catalog(kRoles[static_cast<std::size_t>(seats[seat.index].role)]);
  if (seats.size() == 1) return catalog("hud.seat.only", name, role);
  return catalog("hud.seat.numbered", name, role, seat.index + 1, seats.size());
}

std::vector<KeyHint> key_hints_of(const SeatControls& seat_controls,
                                  const std::vector<KeyHint>& of_mode) {
  using enum Action;
  std::vector<KeyHint> hints = moving_hints(seat_controls.scheme);
  if (seat_controls.controls_arms) {
    // The line has room for no more, and the driving keys are the usual ones.
    const bool seated = seat_controls.scheme == ControlScheme::kGunner;
    return {{seated ? std::vector{kForward, kLeft, kBackward, kRight}
                    : std::vector{kAimUp, kAimLeft, kAimDown, kAimRight},
             "hud.key.arm"},
            {seated ? std::vector{kShiftDown, kShiftUp} : std::vector{kArmDown, kArmUp},
             "hud.key.arm_height"},
            {{seated ? kHandbrake : kFire}, "hud.key.grip"},
            {{kNextArm}, "hud.key.next_arm"},
            {{kQuit}, "hud.key.menu"}};
  }
  const bool has_spare_keys = seat_controls.scheme == ControlScheme::kStunts;
  if (seat_controls.boosts) hints.push_back({{has_spare_keys ? kClutch : kBoost}, "hud.key.boost"});
  if (seat_controls.jumps) hints.push_back({{has_spare_keys ? kShiftUp : kJump}, "hud.key.jump"});
  if (seat_controls.fires)
    hints.push_back({{seat_controls.drives() ? kFire : kHandbrake}, "hud.key.fire"});
  if (seat_controls.drives() && seat_controls.aims)
    hints.push_back({{kAimUp, kAimLeft, kAimDown, kAimRight}, "hud.key.aim"});
  if (seat_controls.can_hitch && of_mode.empty()) hints.push_back({{kHitch}, "hud.key.hitch"});
  for (const KeyHint& hint : of_mode) {
    const bool applies =
        hint.keys == std::vector{kHitch} ? seat_controls.can_hitch : seat_controls.drives();
    if (applies && hints.size() < kMaxKeyHints) hints.push_back(hint);
  }
  if (seat_controls.has_other_seats && !seat_controls.drives())
    hints.push_back({{kNextSeat}, "hud.key.next_seat"});
  hints.push_back({{kQuit}, "hud.key.menu"});
  return hints;
}

}  // namespace switchback::desktop
