#include "client/bots/lineup.h"

#include <fmt/core.h>

#include <numeric>
#include <stdexcept>

namespace switchback {
namespace {

// Takes `count` things in turn, and skips one whenever its pairs with another cycle would repeat.
std::size_t turn(std::size_t index, std::size_t count, std::size_t other_count) {
  const std::size_t period = std::lcm(count, other_count);
  if (period == 0) throw std::invalid_argument("there is nothing to take in turn");
  return (index + index / period) % count;
}

}  // namespace

Role role_of(std::size_t index, std::span<const std::string> vehicles, const BotOptions& options) {
  const std::size_t behaviors = options.behaviors.size();
  Role role{.name = fmt::format("Bot {}", index + 1),
            .vehicle = vehicles[index % vehicles.size()],
            .behavior = options.behaviors[turn(index, behaviors, vehicles.size())]};
  if (!options.links.empty())
    role.link = options.links[turn(index, options.links.size(), behaviors)];
  // A bot vanishes by cutting its link, so it needs one.
  if (!role.link && role.behavior == Behavior::kChurn && options.vanish_percent > 0) {
    role.link.emplace();
  }
  return role;
}

}  // namespace switchback
