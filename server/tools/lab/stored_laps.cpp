#include "server/tools/lab/stored_laps.h"

#include <fmt/core.h>

#include <filesystem>

#include "common/core/error.h"
#include "common/program/output_check.h"
#include "server/ops/store/schema.h"
#include "server/ops/store/trial_tables.h"
#include "server/tools/lab/lap_recording.h"

namespace switchback {

std::string stored_laps(const StoredLapsOptions& options) {
  constexpr double kLongestLockWait = 5;  // s, for a server that is writing
  const std::string path = (std::filesystem::path(options.state_dir) / "server.db").string();
  check_database_file(path);
  sqlite::Connection database(path, [](double waited) { return waited < kLongestLockWait; });
  if (options.out) {
    check_outputs({{"--out", options.out}});
    const auto [lap, level, vehicle] = tables::read_trial_lap(database, options.lap);
    write_lap_recording(*options.out, lap, level, vehicle);
    return "";
  }
  constexpr std::string_view kRow = "{:>5}  {:>9}  {:<16}  {:<16}  {:<16}  {}\n";
  std::string table = fmt::format(kRow, "lap", "time", "level", "vehicle", "player", "driven");
  for (const tables::TrialLapSummary& lap : tables::list_trial_laps(database)) {
    table +=
        fmt::format(kRow, lap.id, lap_time_text(lap.milliseconds), printable(lap.level_name),
                    printable(lap.vehicle_name), printable(lap.player_name), utc_text(lap.driven));
  }
  return table;
}

}  // namespace switchback
