// What the operator of a server chooses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "common/core/tick.h"
#include "common/vehicle/input.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

enum class Availability : std::uint8_t {
  kListed,      // players are told its name
  kOnRequest,   // they are not, but may ask for it
  kParkedOnly,  // it is only for the level to park
};

struct OfferedVehicle {
  std::string name;
  VehicleParams params;
  Availability availability = Availability::kListed;
  std::string path;  // absolute, if it was read from a file
};

struct InterestSettings {
  // A vehicle comes into view within this distance, or this many seconds from reaching it.
  double view_distance = 300;
  double look_ahead = 3;
  std::size_t max_in_view = 96;
};

struct AuthoritySettings {
  int tick_rate = kDefaultTickRate;
  int snapshot_rate = 20;           // at most the tick rate
  std::size_t max_players = 64;     // spectators and players who are away count too
  std::size_t max_per_address = 8;  // players
  bool limit_loopback = false;      // whether that limit holds for 127.0.0.0/8
  bool limit_private = true;        // and for private addresses
  double grace_seconds = 30;        // for which a lost player's vehicle is kept
  double client_kbits = 120;        // to each client, with every header
  double content_kbits = 40'000;    // shared by all downloads
  std::string admin_token;          // whose holders may tune vehicles; empty for nobody
  Aids forbidden_aids;              // to players
  bool forbids_pause = false;       // and restart, to a sole player
  InterestSettings interest;
  int threads = 1;  // for the step and the snapshots, neither of which depends on how many
  bool scales_threads = false;  // it uses only as many of those as its vehicles call for
  Tick first_tick = 0;
  std::uint64_t seed = 1;
};

}  // namespace switchback
