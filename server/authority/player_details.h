// What an operator may know of a player, and who is let in.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "common/core/ids.h"
#include "common/net/transport.h"

namespace switchback {

enum class PlayerState : std::uint8_t { kLoading, kPlaying, kAway };

struct PlayerDetails {
  std::uint32_t number = 0;
  std::string name;
  PlayerState state = PlayerState::kAway;
  bool spectator = false;
  std::optional<PublicKey> key;  // none on a transport without security
  std::uint32_t host = 0;
  VehicleId vehicle = kNoVehicle;
  std::optional<double> round_trip;  // s
};

// Why whoever has this key and address may not play, if there is a reason.
using Gatekeeper =
    std::function<std::optional<std::string>(const std::optional<PublicKey>&, std::uint32_t host)>;

}  // namespace switchback
