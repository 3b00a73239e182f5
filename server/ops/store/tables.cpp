#include "server/ops/store/tables.h"

#include "common/core/assert.h"
#include "common/core/error.h"
#include "common/platform/log.h"

namespace switchback::tables {
namespace {

using sqlite::Connection;
using sqlite::Row;
using sqlite::Value;

std::string text_of(const BanTarget& target) {
  if (const auto* key = std::get_if<PublicKey>(&target)) return to_hex(*key);
  return host_text(std::get<std::uint32_t>(target));
}

// Only in the spelling of `text_of`, so that a target has one row, which can be erased.
std::optional<BanTarget> parse_target(const std::string& text) {
  std::optional<BanTarget> target;
  if (const auto key = parse_key(text)) target = *key;
  if (const auto host = parse_host(text)) target = *host;
  return target && text_of(*target) == text ? target : std::nullopt;
}

std::size_t count(Connection& database, const char* sql) {
  return static_cast<std::size_t>(database.integer(sql));
}

void forget_expired(Connection& database, UnixTime now) {
  SB_ASSERT(database.in_transaction());
  database.run("DELETE FROM bans WHERE expires <= ?", {now});
}

}  // namespace

Identity read_identity(Connection& database) {
  const auto damage = [&](const char* reason) {
    return sqlite::Error(fmt::format("{}: the server's key {}", database.name(), reason), true);
  };
  std::optional<Identity> identity;
  database.run("SELECT secret_key, public_key FROM server", {}, [&](const Row& row) {
    const std::optional<SecretKey> key = parse_key(row.text(0));
    if (!key) throw damage("is malformed");
    identity = identity_from(*key);
    // Any 32 bytes are a secret key, so only this can show that one has changed.
    if (!row.is_null(1) && parse_key(row.text(1)) != identity->public_key) {
      throw damage("does not match its public key");
    }
  });
  if (!identity) throw damage("is missing");
  return *identity;
}

void write_identity(Connection& database, const Identity& identity) {
  database.run("INSERT OR REPLACE INTO server VALUES (1, ?, ?)",
               {to_hex(identity.secret), to_hex(identity.public_key)});
}

Bans read_bans(Connection& database) {
  Bans bans;
  database.run("SELECT target, reason, name, created, expires FROM bans", {}, [&](const Row& row) {
    const std::optional<BanTarget> target = parse_target(row.text(0));
    if (!target) {
      log::warning("{}: the ban of \"{}\" is of neither an IPv4 address nor a key in lower case",
                   database.name(), row.text(0));
      return;
    }
    Ban& ban = bans[*target] = {*target, row.text(1), row.text(2), row.integer(3)};
    if (!row.is_null(4)) ban.expires = row.integer(4);
  });
  return bans;
}

void write_ban(Connection& database, const Ban& ban, UnixTime now) {
  for (const std::string* text : {&ban.reason, &ban.name}) {
    if (text->size() <= kMaxBanText) continue;
    throw InputError(fmt::format("a ban's {} has at most {} bytes, and this has {}",
                                 text == &ban.name ? "name" : "reason", kMaxBanText, text->size()));
  }
  forget_expired(database, now);
  database.run("INSERT OR REPLACE INTO bans VALUES (?, ?, ?, ?, ?)",
               {text_of(ban.target), ban.reason, ban.name, ban.created,
                ban.expires ? Value(*ban.expires) : Value()});
  if (count(database, "SELECT count(*) FROM bans") > kMaxBans) {
    throw InputError(fmt::format("there are {} bans already, which is the limit", kMaxBans));
  }
}

bool erase_ban(Connection& database, const BanTarget& target, UnixTime now) {
  forget_expired(database, now);
  database.run("DELETE FROM bans WHERE target = ?", {text_of(target)});
  return database.changes() > 0;
}

std::vector<BestLap> read_laps(Connection& database) {
  std::vector<BestLap> laps;
  const auto take = [&](const Row& row) {
    laps.push_back({parse_key(row.text(0)).value_or(ContentHash{}),
                    parse_key(row.text(1)).value_or(ContentHash{}), row.text(2), row.text(3),
                    row.text(4), parse_key(row.text(5)), row.integer(6), row.integer(7)});
  };
  database.run(
      "SELECT level_hash, vehicle_hash, level_name, vehicle_name, player_name, player_key, "
      "milliseconds, driven FROM best_laps ORDER BY level_name, vehicle_name, driven",
      {}, take);
  return laps;
}

RecordTexts read_mode_records(Connection& database) {
  RecordTexts records;
  database.run("SELECT mode, key, value FROM mode_records", {},
               [&](const Row& row) { records[{row.text(0), row.text(1)}] = row.text(2); });
  return records;
}

void write_mode_records(Connection& database, const RecordTexts& changes) {
  SB_ASSERT(database.in_transaction());
  for (const auto& [name, text] : changes) {
    database.run("DELETE FROM mode_records WHERE mode = ? AND key = ?", {name.first, name.second});
    if (!text.empty())
      database.run("INSERT INTO mode_records VALUES (?, ?, ?)", {name.first, name.second, text});
  }
}

bool write_lap(Connection& database, const BestLap& lap) {
  SB_ASSERT(database.in_transaction());
  const std::string level = to_hex(lap.level);
  const std::string vehicle = to_hex(lap.vehicle);
  std::optional<std::int64_t> best;
  database.run("SELECT milliseconds FROM best_laps WHERE level_hash = ? AND vehicle_hash = ?",
               {level, vehicle}, [&](const Row& row) { best = row.integer(0); });
  if (best && *best <= lap.milliseconds) return false;
  if (!best && count(database, "SELECT count(*) FROM best_laps") >= kMaxBestLaps) {
    log::error("{}: a lap is not stored, since there are {} best laps, which is the limit",
               database.name(), kMaxBestLaps);
    return false;
  }
  database.run(
      "INSERT OR REPLACE INTO best_laps VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      {level, vehicle, lap.level_name, lap.vehicle_name, lap.player_name,
       lap.player_key ? Value(to_hex(*lap.player_key)) : Value(), lap.milliseconds, lap.driven});
  return true;
}

}  // namespace switchback::tables
