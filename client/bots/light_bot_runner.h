// A run of light bots.
#pragma once

#include <span>
#include <string>

#include "client/bots/bot_statistics.h"
#include "client/bots/options.h"

namespace switchback {

// Bots join, set off together, and are measured from when they are up to speed. They take the
// vehicles in turn.
void run_light_bots(const BotOptions& options, std::span<const std::string> vehicles,
                    BotStatistics& statistics);

}  // namespace switchback
