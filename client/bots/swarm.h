// A run of light bots.
#pragma once

#include <span>
#include <string>

#include "client/bots/options.h"
#include "client/bots/tally.h"

namespace switchback {

// Bots join, set off together, and are measured from when they are up to speed. They take the
// vehicles in turn.
void drive_swarm(const BotOptions& options, std::span<const std::string> vehicles, Tally& tally);

}  // namespace switchback
