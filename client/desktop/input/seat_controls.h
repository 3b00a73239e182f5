// What the player's seat lets them do, which decides what the keys mean.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "client/desktop/input/action.h"
#include "client/replica/view.h"
#include "common/vehicle/vehicle_params.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback::desktop {

class Catalog;

struct SeatControls {
  ControlScheme scheme = ControlScheme::kSpectator;
  bool aims = false;
  bool can_hitch = false;
  bool has_other_seats = false;
  bool fires = false;
  bool controls_arms = false;
  bool boosts = false;
  bool jumps = false;

  bool drives() const { return scheme >= ControlScheme::kWheels; }
  bool operator==(const SeatControls&) const = default;
};

SeatControls seat_controls_of(const VehicleParams& params, const VehicleSpec& spec,
                              const SeatView& seat);
// Such as "Tank  ·  gunner, seat 2 of 2".
std::string describe_seat(const Catalog& catalog, const VehicleParams& params,
                          const SeatView& seat);

struct KeyHint {
  std::vector<Action> keys;
  std::string_view label;  // a key of the catalog
  std::string text;        // in its place, from a mode
};

// The few keys that matter most in a seat. A driver has those that the mode names, if it names any,
// in place of the one for towing.
std::vector<KeyHint> key_hints_of(const SeatControls& seat_controls,
                                  const std::vector<KeyHint>& of_mode = {});

}  // namespace switchback::desktop
