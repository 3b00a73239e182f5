// What an operator or a mode may know of players, and who is let in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "common/core/error_code.h"
#include "common/core/ids.h"
#include "common/core/tick.h"
#include "common/core/value.h"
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
  Tick joined_at = 0;
  std::optional<double> round_trip;  // s
  int wanted_paint = 0;              // from 1, or 0 for any
};

// How many players are in each state.
struct PlayerCounts {
  std::size_t loading = 0;
  std::size_t playing = 0;
  std::size_t away = 0;
};

// A connected player who is a free camera, and the vehicle that it was the last to drive.
struct UnseatedPlayer {
  std::uint32_t player = 0;
  Vec3 at;
  VehicleId vehicle = kNoVehicle;
  bool calling = false;     // it has just asked for the vehicle
  bool has_riders = false;  // in the vehicle's other seats
};

struct PlayerMessage {
  std::uint32_t player = 0;
  bool is_chat = false;  // then the value is its text
  Value value;
};

// Why whoever has this key and address may not play, if there is a reason.
using AdmissionFilter =
    std::function<std::optional<Reason>(const std::optional<PublicKey>&, std::uint32_t host)>;

}  // namespace switchback
