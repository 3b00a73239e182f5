#include "server/ops/store/trial_tables.h"

#include <optional>
#include <utility>

#include "common/core/assert.h"
#include "common/core/error.h"
#include "common/platform/log.h"

namespace switchback::tables {
namespace {

bool has_trial_tables(sqlite::Connection& database) {
  return database.integer("SELECT count(*) FROM sqlite_schema WHERE name = 'trial_laps'") > 0;
}

// The first that can be read, of rows with an id and a lap's data.
std::shared_ptr<const TrialLap> first_trial_lap(sqlite::Connection& database, const char* sql,
                                                const std::vector<sqlite::Value>& values) {
  std::shared_ptr<const TrialLap> lap;
  database.run(sql, values, [&](const sqlite::Row& row) {
    try {
      if (!lap) lap = std::make_shared<const TrialLap>(unpack_lap(row.bytes(1)));
    } catch (const InputError& error) {
      log::warning("{}: lap {} is left out: {}", database.name(), row.integer(0), error.what());
    }
  });
  return lap;
}

std::shared_ptr<const TrialLap> own_trial_lap(sqlite::Connection& database, const TrialKey& key) {
  return first_trial_lap(database,
                         "SELECT id, data FROM trial_laps WHERE level_hash = ? AND vehicle_hash = "
                         "? AND player_key = ?",
                         {to_hex(key.level), to_hex(key.vehicle), to_hex(key.player)});
}

}  // namespace

void write_trial_lap(sqlite::Connection& database, const TrialSubmission& submission,
                     UnixTime now) {
  SB_ASSERT(database.in_transaction());
  const TrialLap& lap = *submission.lap;
  const std::shared_ptr<const TrialLap> best = own_trial_lap(database, submission.key);
  if (best && best->milliseconds() <= lap.milliseconds()) return;
  if (!best &&
      std::cmp_greater_equal(database.integer("SELECT count(*) FROM trial_laps"), kMaxTrialLaps)) {
    log::error("{}: a lap is not stored, since there are {} of time trials, which is the limit",
               database.name(), kMaxTrialLaps);
    return;
  }
  const std::string level = to_hex(submission.key.level);
  const std::string vehicle = to_hex(submission.key.vehicle);
  database.run(
      "INSERT OR IGNORE INTO contents VALUES (?, ?), (?, ?)",
      {level, ByteView(*submission.level_blob), vehicle, ByteView(submission.vehicle_blob)});
  const Bytes data = pack_lap(lap);
  database.run("INSERT OR REPLACE INTO trial_laps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               {level, vehicle, to_hex(submission.key.player), submission.level_name,
                submission.vehicle_name, lap.driver, lap.milliseconds(), now, ByteView(data)});
}

TrialBests read_trial_bests(sqlite::Connection& database, const TrialKey& key) {
  // A few, in case the fastest is damaged.
  return {
      own_trial_lap(database, key),
      first_trial_lap(database,
                      "SELECT id, data FROM trial_laps WHERE level_hash = ? AND vehicle_hash = ? "
                      "ORDER BY milliseconds, id LIMIT 4",
                      {to_hex(key.level), to_hex(key.vehicle)})};
}

std::vector<TrialLapSummary> list_trial_laps(sqlite::Connection& database) {
  std::vector<TrialLapSummary> laps;
  if (!has_trial_tables(database)) return laps;
  database.run(
      "SELECT id, level_name, vehicle_name, player_name, milliseconds, driven FROM trial_laps "
      "ORDER BY level_name, level_hash, vehicle_name, vehicle_hash, milliseconds, id",
      {}, [&](const sqlite::Row& row) {
        laps.push_back({row.integer(0), row.text(1), row.text(2), row.text(3), row.integer(4),
                        row.integer(5)});
      });
  return laps;
}

TrialLapWithContent read_trial_lap(sqlite::Connection& database, std::int64_t id) {
  std::optional<TrialLapWithContent> found;
  const auto take = [&](const sqlite::Row& row) {
    found = {unpack_lap(row.bytes(0))};
    append(found->level_blob, row.bytes(1));
    append(found->vehicle_blob, row.bytes(2));
  };
  if (has_trial_tables(database)) {
    database.run(
        "SELECT lap.data, level.data, vehicle.data FROM trial_laps AS lap "
        "LEFT JOIN contents AS level ON level.hash = level_hash "
        "LEFT JOIN contents AS vehicle ON vehicle.hash = vehicle_hash WHERE id = ?",
        {id}, take);
  }
  if (!found) throw InputError(fmt::format("{}: has no lap {}", database.name(), id));
  return std::move(*found);
}

}  // namespace switchback::tables
