// Reaching the server: a bot's connection, and a look at the vehicles on offer.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/bots/options.h"

namespace switchback {

inline constexpr double kJoinTimeout = 300;     // s
inline constexpr double kGoodbyeTimeout = 1.5;  // s
inline constexpr const char* kNoVehicleInTime = "it had no vehicle after five minutes";

// With a new key each time, so as a new player.
std::unique_ptr<Transport> secure_with_new_key(std::unique_ptr<Transport> inner,
                                               const BotOptions& options);

// Joins briefly as a spectator, and returns the offered vehicles that have a seat. With none, or
// with no answer, it logs why.
std::vector<std::string> find_seated_offers(const BotOptions& options);

}  // namespace switchback
