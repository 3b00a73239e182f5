#include "server/ops/store/schema.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <system_error>

#include "common/core/error.h"
#include "common/platform/file_system.h"
#include "common/platform/input_file.h"
#include "common/platform/output_file.h"
#include "server/ops/store/tables.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t kApplicationId = 0x5377426b;  // "SwBk"

// The nth turns version n into n + 1. One that has been released never changes: add another.
constexpr std::array kMigrations{R"(
CREATE TABLE server (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  secret_key TEXT NOT NULL
) STRICT;
CREATE TABLE bans (
  target TEXT PRIMARY KEY,
  reason TEXT NOT NULL DEFAULT '',
  name TEXT NOT NULL DEFAULT '',
  created INTEGER NOT NULL,
  expires INTEGER
) STRICT;
CREATE TABLE best_laps (
  level_hash TEXT NOT NULL,
  vehicle_hash TEXT NOT NULL,
  level_name TEXT NOT NULL,
  vehicle_name TEXT NOT NULL,
  player_name TEXT NOT NULL,
  player_key TEXT,
  milliseconds INTEGER NOT NULL,
  driven INTEGER NOT NULL,
  PRIMARY KEY (level_hash, vehicle_hash)
) STRICT;
)",
                                 "ALTER TABLE server ADD COLUMN public_key TEXT", R"(
CREATE TABLE mode_records (
  mode TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (mode, key)
) STRICT;
)",
                                 R"(
CREATE TABLE contents (
  hash TEXT PRIMARY KEY,
  data BLOB NOT NULL
) STRICT;
CREATE TABLE trial_laps (
  id INTEGER PRIMARY KEY,
  level_hash TEXT NOT NULL,
  vehicle_hash TEXT NOT NULL,
  player_key TEXT NOT NULL,
  level_name TEXT NOT NULL,
  vehicle_name TEXT NOT NULL,
  player_name TEXT NOT NULL,
  milliseconds INTEGER NOT NULL,
  driven INTEGER NOT NULL,
  data BLOB NOT NULL,
  UNIQUE (level_hash, vehicle_hash, player_key)
) STRICT;
)"};
constexpr std::int64_t kSchemaVersion = kMigrations.size();

// From "Database File Format" in SQLite's documentation.
constexpr std::string_view kMagic{"SQLite format 3\0", 16};
constexpr std::size_t kHeaderSize = 100;
constexpr std::size_t kUserVersionAt = 60;
constexpr std::size_t kApplicationIdAt = 68;

std::uint32_t word_at(std::string_view header, std::size_t at) {
  std::uint32_t word = 0;
  for (const char byte : header.substr(at, 4)) word = word << 8 | static_cast<std::uint8_t>(byte);
  return word;
}

std::string too_new(const std::string& path, std::int64_t version) {
  return fmt::format("{}: has schema version {}, from a newer Switchback; this one reads up to {}",
                     path, version, kSchemaVersion);
}

void check_header(const std::string& path) {
  std::ifstream file(fs::path(path), std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), path);
  std::string header(kHeaderSize, '\0');
  file.read(header.data(), kHeaderSize);
  if (file.gcount() == 0 && file.eof()) {
    throw InputError(
        path +
        ": is empty, and so has lost the server's key. Restore it, or remove it to get a new key");
  }
  if (!file || !header.starts_with(kMagic)) {
    throw InputError(path + ": is damaged, or is not a database. Restore it, or move it away");
  }
  if (word_at(header, kApplicationIdAt) != kApplicationId) {
    throw InputError(path + ": is another program's database. Move it, or use another folder");
  }
  const std::int64_t version = word_at(header, kUserVersionAt);
  if (version > kSchemaVersion) throw InputError(too_new(path, version));
}

std::int64_t version_of(sqlite::Connection& database) {
  const std::int64_t version = database.integer("PRAGMA user_version");
  if (version < 0 || version > kSchemaVersion) throw InputError(too_new(database.name(), version));
  return version;
}

void migrate(sqlite::Connection& database) {
  for (std::int64_t version = version_of(database); version < kSchemaVersion; ++version) {
    database.run_script(kMigrations.at(static_cast<std::size_t>(version)));
  }
  database.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                  kApplicationId, kSchemaVersion));
}

// It appears whole, so that a file with no key always means damage.
void create_database(const std::string& path, const std::string& journal) {
  sqlite::Connection draft(std::nullopt, {});
  migrate(draft);
  tables::write_identity(draft, generate_identity());
  fs::remove(journal);  // of a database that is gone, which SQLite would apply to this
  write_private_file(path, draft.serialize());
}

void require_writable(const std::string& path) {
  if (const auto error = write_access_error(path))
    throw std::system_error(error, path + ": cannot be written");
}

}  // namespace

void prepare_database_file(const std::string& path) {
  const std::string journal = path + "-journal";
  for (const char* ending : {"", "-journal", "-wal", "-shm"}) note_input(path + ending);
  if (!fs::exists(fs::symlink_status(path))) create_database(path, journal);
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw std::system_error(error, path);
  if (!fs::is_regular_file(status)) throw InputError(path + ": is not a file");
  check_header(path);
  require_writable(path);
  require_writable(fs::path(real_path(path)).parent_path().string());  // for the journal
  // A restored copy may have lost its mode. The group's access may be a volume's, so it stays.
  if ((status.permissions() & fs::perms::others_all) == fs::perms::none) return;
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write, error);
}

void check_database_file(const std::string& path) {
  note_input(path);
  if (!fs::is_regular_file(path)) throw InputError(path + ": there is no such file");
  check_header(path);
}

void update_schema(sqlite::Connection& database) {
  database.run("PRAGMA quick_check(1)", {}, [&](const sqlite::Row& row) {
    if (row.text(0) != "ok") throw sqlite::Error(database.name() + ": fails SQLite's check", true);
  });
  if (version_of(database) == kSchemaVersion) return;
  database.transact([&] {
    migrate(database);
    // These throw for a damaged file, which then stays as it was.
    tables::read_bans(database);
    tables::read_laps(database);
    tables::write_identity(database, tables::read_identity(database));  // adds its public key
  });
}

void require_current_schema(sqlite::Connection& database) {
  const std::int64_t version = database.integer("PRAGMA user_version");
  if (version != kSchemaVersion) throw std::runtime_error(too_new(database.name(), version));
}

}  // namespace switchback
