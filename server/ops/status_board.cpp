#include "server/ops/status_board.h"

#include <algorithm>

#include "common/core/version.h"
#include "server/authority/authority.h"
#include "server/modes/opponents.h"
#include "server/ops/mode_names.h"
#include "server/ops/options.h"

namespace switchback {

StatusBoard::StatusBoard(const ServerOptions& options, const Authority& authority,
                         const Opponents& opponents)
    : authority_(authority),
      opponents_(opponents),
      info_{.name = options.name,
            .level = authority.world().level().name,
            .mode = std::string(name_of(options.match.mode)),
            .version = product_version(),
            .max_players = options.authority.max_players},
      began_(authority.world().tick()) {}

void StatusBoard::note_arrivals() {
  for (const std::uint32_t player : authority_.arrivals())
    joined_.emplace(player, authority_.world().tick());
  // Those who have left are forgotten in bulk, so that an arrival costs no pass over the players.
  if (joined_.size() <= 2 * info_.max_players) return;
  const std::vector<RosterEntry> present = authority_.players();
  std::erase_if(joined_, [&](const auto& entry) {
    return !std::ranges::binary_search(present, entry.first, {}, &RosterEntry::player);
  });
}

ServerStatus StatusBoard::status() const {
  const World& world = authority_.world();
  const auto seconds_since = [&](Tick tick) {
    return static_cast<float>(static_cast<double>(world.tick() - tick) * world.tick_seconds());
  };
  ServerStatus status{.info = info_};
  for (const RosterEntry& entry : authority_.players()) {
    const auto known = joined_.find(entry.player);
    status.players.push_back(
        {.name = entry.name, .seconds = known != joined_.end() ? seconds_since(known->second) : 0});
    ++status.info.players;
  }
  for (const Opponent& opponent : opponents_.all()) {
    if (!opponent.at_wheel) continue;
    status.players.push_back({.name = opponent.name, .seconds = seconds_since(began_)});
    ++status.info.bots;
  }
  return status;
}

}  // namespace switchback
