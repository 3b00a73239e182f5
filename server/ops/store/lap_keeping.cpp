#include "server/ops/store/lap_keeping.h"

#include <cmath>

#include "common/core/log.h"
#include "server/authority/authority.h"
#include "server/modes/match_record.h"
#include "server/ops/store/store.h"

namespace switchback {

void keep_best_laps(Store& store, Authority& authority, const MatchRecord& record) {
  const World& world = authority.world();
  for (const PlayerLap& lap : record.player_laps) {
    store.submit_lap({.level = authority.level_hash(),
                      .vehicle = authority.model_hash(lap.model),
                      .level_name = world.level().name,
                      .vehicle_name = world.params(lap.model).name,
                      .player_name = lap.name,
                      .player_key = authority.key_of(lap.player),
                      .milliseconds = std::llround(lap.seconds * 1000),
                      .driven = unix_time()});
  }
  for (const BestLap& lap : store.take_stored_laps()) {
    const std::string news =
        fmt::format("New best lap: {}:{:06.3f} by {} ({}, {})", lap.milliseconds / 60'000,
                    static_cast<double>(lap.milliseconds % 60'000) / 1000, lap.player_name,
                    lap.vehicle_name, lap.level_name);
    log::info("{}", news);
    authority.announce(news);
  }
}

}  // namespace switchback
