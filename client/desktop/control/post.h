// What the player's place lets them do, which decides what the keys mean.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "client/desktop/control/action.h"
#include "client/replica/view.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {

class Catalog;

enum class Role : std::uint8_t {
  kSpectator,
  kFreeCamera,
  kPassenger,
  kGunner,
  // Drivers.
  kWheels,
  kTracks,
  kHover,
  kPilot,
  kHelm,
};

struct Post {
  Role role = Role::kSpectator;
  bool aims = false;
  bool can_hitch = false;
  bool has_other_seats = false;
  bool fires = false;
  bool works_arms = false;

  bool drives() const { return role >= Role::kWheels; }
  bool operator==(const Post&) const = default;
};

Post post_of(const VehicleParams& params, const SeatView& seat);
// Such as "Tank  ·  gunner, seat 2 of 2".
std::string describe_seat(const Catalog& words, const VehicleParams& params, const SeatView& seat);

struct KeyHint {
  std::vector<Action> keys;
  std::string_view does;  // a key of the catalog
};

// The few keys that matter most at a post.
std::vector<KeyHint> hints_for(const Post& post);

}  // namespace switchback::desktop
