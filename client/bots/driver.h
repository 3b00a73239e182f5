// A bot's hands: from what a replica shows to the next input.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "client/bots/driving/helm.h"
#include "client/bots/driving/hunter.h"
#include "client/bots/driving/pilot.h"
#include "client/bots/driving/recovery.h"
#include "client/bots/driving/roamer.h"
#include "client/bots/driving/route_follower.h"
#include "client/bots/driving/situation.h"
#include "client/replica/replica.h"
#include "common/core/random.h"

namespace switchback {

enum class Behavior : std::uint8_t {
  kCruise,  // drives about and avoids others
  kSwerve,  // adds abrupt steering, braking and throttle
  kRam,     // hunts other vehicles
  kChurn,   // drives as kCruise does; its bot joins and leaves
};
constexpr auto enum_names(Behavior /*tag*/) {
  return std::to_array<std::string_view>({"cruise", "swerve", "ram", "churn"});
}

// One for each connection. The same seed and sights give the same inputs.
class Driver {
 public:
  Driver(Behavior behavior, std::uint64_t seed);

  // Call one of these once a tick. Without a vehicle of its own, the input is neutral.
  Input drive(const World& world, VehicleId own, std::span<const ShownVehicle> vehicles);
  Input drive(const Replica& replica) {
    if (replica.world() == nullptr) return {};
    return drive(*replica.world(), replica.own_vehicle(), replica.vehicles());
  }

 private:
  Aim choose_aim(const Situation& now);
  void add_abrupt_inputs(const Situation& now, Input& input);

  Behavior behavior_;
  Random random_;
  double cruising_speed_;
  std::optional<RouteFollower> route_;
  bool has_seen_level_ = false;
  Roamer roamer_;
  Hunter hunter_;
  Pilot pilot_;
  Helm helm_;
  Recovery recovery_;

  Input stunt_;
  double stunt_time_left_ = 0;
  double calm_time_left_ = 2;
};

}  // namespace switchback
