#include "client/desktop/control/post.h"

#include <fmt/core.h>

namespace switchback::desktop {
namespace {

Role driver_of(const KindParams& kind) {
  if (std::holds_alternative<TankParams>(kind)) return Role::kTracks;
  if (std::holds_alternative<HovercraftParams>(kind)) return Role::kHover;
  if (std::holds_alternative<HelicopterParams>(kind)) return Role::kPilot;
  return std::holds_alternative<BoatParams>(kind) ? Role::kHelm : Role::kWheels;
}

std::vector<KeyHint> moving_hints(Role role) {
  switch (role) {
    case Role::kSpectator:
      return {{"Tab", "next player"}};
    case Role::kFreeCamera:
      return {{"WASD", "fly"},        {"Q E", "sideways"}, {"Space Shift", "up, down"},
              {"Drag, IJKL", "look"}, {"V", "enter"},      {"Z", "call vehicle"}};
    case Role::kGunner:
      return {{"WASD, drag", "aim"}};
    case Role::kWheels:
      return {{"WASD", "drive"}, {"Space", "handbrake"}, {"Q E", "shift"}};
    case Role::kTracks:
      return {{"WASD", "drive"}, {"Space", "brake"}};
    case Role::kHover:
      return {{"WASD", "drive"}, {"Q E", "sideways"}, {"Space", "brake"}};
    case Role::kPilot:
      return {{"Space Shift", "up, down"}, {"WASD", "fly"}, {"Q E", "sideways"}};
    case Role::kHelm:
      return {{"W S", "throttle"}, {"A D", "rudder"}};
    case Role::kPassenger:
      break;
  }
  return {};
}

}  // namespace

Post post_of(const VehicleParams& params, const SeatView& seat) {
  const Role rider = seat.aims ? Role::kGunner : Role::kPassenger;
  return {.role = seat.drives ? driver_of(params.kind) : rider,
          .aims = seat.aims && params.turret.has_value(),
          .can_hitch = seat.drives && params.towing.hitch_m.has_value(),
          .has_other_seats = params.seats.size() > 1};
}

std::string describe_seat(const VehicleParams& params, const SeatView& seat) {
  const std::vector<SeatParams> seats = seats_of(params);
  if (seat.index >= seats.size()) return params.name;
  const SeatRole role = seats[seat.index].role;
  const std::string line =
      fmt::format("{}  ·  {}", params.name, enum_names(role)[static_cast<std::size_t>(role)]);
  return seats.size() == 1 ? line
                           : fmt::format("{}, seat {} of {}", line, seat.index + 1, seats.size());
}

std::vector<KeyHint> hints_for(const Post& post) {
  std::vector<KeyHint> hints = moving_hints(post.role);
  if (post.drives() && post.aims) hints.push_back({"Drag, IJKL", "aim"});
  if (post.can_hitch) hints.push_back({"H", "hitch"});
  if (post.drives()) hints.insert(hints.end(), {{"X", "rope"}, {"F", "flip"}, {"R", "reset"}});
  if (post.has_other_seats) hints.push_back({"C", "next seat"});
  if (post.role >= Role::kPassenger) hints.push_back({"V", "leave"});
  return hints;
}

}  // namespace switchback::desktop
