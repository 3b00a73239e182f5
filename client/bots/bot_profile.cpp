#include "client/bots/bot_profile.h"

#include <fmt/core.h>

#include <numeric>

#include "common/core/assert.h"

namespace switchback {
namespace {

// Takes `count` things in turn, and skips one whenever its pairs with another cycle would repeat.
std::size_t round_robin(std::size_t index, std::size_t count, std::size_t other_count) {
  const std::size_t period = std::lcm(count, other_count);
  SB_ASSERT(period > 0);
  return (index + index / period) % count;
}

}  // namespace

BotProfile profile_of(std::size_t index, std::span<const std::string> vehicles,
                      const BotOptions& options) {
  SB_ASSERT(!vehicles.empty());
  const std::size_t behaviors = options.behaviors.size();
  BotProfile profile{.name = fmt::format("Bot {}", index + 1),
                     .vehicle = vehicles[index % vehicles.size()],
                     .behavior = options.behaviors[round_robin(index, behaviors, vehicles.size())]};
  if (!options.links.empty())
    profile.link = options.links[round_robin(index, options.links.size(), behaviors)];
  // A bot vanishes by cutting its link, so it needs one.
  if (!profile.link && profile.behavior == RoamBehavior::kChurn && options.vanish_percent > 0) {
    profile.link.emplace();
  }
  return profile;
}

}  // namespace switchback
