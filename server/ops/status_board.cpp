#include "server/ops/status_board.h"

#include "common/core/version.h"
#include "server/authority/authority.h"
#include "server/modes/opponents.h"
#include "server/ops/options.h"

namespace switchback {

StatusBoard::StatusBoard(const ServerOptions& options, const Authority& authority,
                         const Opponents& opponents)
    : authority_(authority),
      opponents_(opponents),
      info_{.name = options.name,
            .level = authority.world().level().name,
            .mode = options.match.mode == ModeName::kRace ? "race" : "free",
            .version = product_version(),
            .max_players = options.authority.max_players,
            .password = options.password_file.has_value()},
      began_(authority.world().tick()) {}

void StatusBoard::note_arrivals() {
  if (authority_.arrivals().empty()) return;
  std::map<std::uint32_t, Tick> present;
  for (const RosterEntry& entry : authority_.players()) {
    const auto known = joined_.find(entry.player);
    present[entry.player] = known != joined_.end() ? known->second : authority_.world().tick();
  }
  joined_ = std::move(present);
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
