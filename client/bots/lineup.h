// Deals vehicles, behaviors and links out among the bots.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "client/bots/options.h"

namespace switchback {

struct Role {
  std::string name;
  std::string vehicle;
  Behavior behavior = Behavior::kCruise;
  std::optional<LinkSpec> link;
};

// Of the bot at `index`, from 0. With enough bots, each behavior meets every vehicle and link.
Role role_of(std::size_t index, std::span<const std::string> vehicles, const BotOptions& options);

}  // namespace switchback
