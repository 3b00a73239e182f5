// The store's values to and from rows.
#pragma once

#include <map>
#include <vector>

#include "common/net/encryption/identity.h"
#include "server/modes/mode_records.h"
#include "server/ops/store/records.h"
#include "server/ops/store/sqlite.h"

namespace switchback::tables {

using Bans = std::map<BanTarget, Ban>;

// Throws sqlite::Error if it is missing or damaged.
Identity read_identity(sqlite::Connection& database);
void write_identity(sqlite::Connection& database, const Identity& identity);

// Warns of a row that names no target, and leaves it out.
Bans read_bans(sqlite::Connection& database);
// Both forget the bans that have expired. The first throws InputError past the limit.
void write_ban(sqlite::Connection& database, const Ban& ban, UnixTime now);
bool erase_ban(sqlite::Connection& database, const BanTarget& target, UnixTime now);

std::vector<BestLap> read_laps(sqlite::Connection& database);
// Whether it was the best, and there was room for it.
bool write_lap(sqlite::Connection& database, const BestLap& lap);

RecordTexts read_mode_records(sqlite::Connection& database);
void write_mode_records(sqlite::Connection& database, const RecordTexts& changes);

}  // namespace switchback::tables
