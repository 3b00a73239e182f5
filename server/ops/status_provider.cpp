#include "server/ops/status_provider.h"

#include <algorithm>

#include "common/program/version.h"
#include "server/authority/authority.h"
#include "server/modes/opponents.h"
#include "server/ops/options.h"

namespace switchback {

StatusProvider::StatusProvider(const ServerOptions& options, const Authority& authority,
                               const Opponents& opponents)
    : authority_(authority),
      opponents_(opponents),
      info_{.name = options.name,
            .level = authority.world().level().name,
            .version = product_version(),
            .max_players = options.authority.max_players},
      start_tick_(authority.world().tick()) {}

void StatusProvider::record_arrivals() {
  for (const std::uint32_t player : authority_.arrivals())
    join_ticks_.emplace(player, authority_.world().tick());
  // Those who have left are forgotten in bulk, so that an arrival costs no pass over the players.
  if (join_ticks_.size() <= 2 * info_.max_players) return;
  const std::vector<RosterEntry> present = authority_.players();
  std::erase_if(join_ticks_, [&](const auto& entry) {
    return !std::ranges::binary_search(present, entry.first, {}, &RosterEntry::player);
  });
}

ServerStatus StatusProvider::status(std::string_view mode) const {
  const World& world = authority_.world();
  const auto seconds_since = [&](Tick tick) {
    return static_cast<float>(static_cast<double>(world.tick() - tick) * world.tick_seconds());
  };
  ServerStatus status{.info = info_};
  status.info.mode = mode;
  for (const RosterEntry& entry : authority_.players()) {
    const auto known = join_ticks_.find(entry.player);
    status.players.push_back(
        {.name = entry.name,
         .seconds = known != join_ticks_.end() ? seconds_since(known->second) : 0});
    ++status.info.players;
  }
  for (const Opponent& opponent : opponents_.all()) {
    if (!opponent.at_wheel) continue;
    status.players.push_back({.name = opponent.name, .seconds = seconds_since(start_tick_)});
    ++status.info.bots;
  }
  return status;
}

}  // namespace switchback
