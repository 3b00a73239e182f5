#include "server/ops/store/best_laps.h"

#include <cmath>

#include "common/platform/log.h"
#include "server/authority/authority.h"
#include "server/modes/mode_report.h"
#include "server/ops/store/store.h"

namespace switchback {

void store_best_laps(Store& store, Authority& authority, const ModeReport& report) {
  const World& world = authority.world();
  for (const PlayerLap& lap : report.player_laps) {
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
