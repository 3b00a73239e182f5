// The name, vehicle, behavior and link of each bot.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "client/bots/options.h"

namespace switchback {

struct BotProfile {
  std::string name;
  std::string vehicle;
  RoamBehavior behavior = RoamBehavior::kCruise;
  std::optional<LinkSpec> link;
};

// Of the bot at `index`, from 0. With enough bots, each behavior meets every vehicle and link.
BotProfile profile_of(std::size_t index, std::span<const std::string> vehicles,
                      const BotOptions& options);

}  // namespace switchback
