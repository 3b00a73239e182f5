// Keeps a client's copy of the game values up to date, with those that it is meant to see.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "proto/values/game_values.h"

namespace switchback {

// One tick's messages to a player. Its subject is the vehicle that it sits in or watches, if any.
// With no `last_subject` it has been sent nothing yet, and gets all the values.
std::vector<ValueChanges> value_messages(const GameValues& values,
                                         std::span<const GameValues::Addressed> changes,
                                         std::uint32_t player, VehicleId subject,
                                         std::optional<VehicleId> last_subject);

}  // namespace switchback
