#include "server/ops/store/schema.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include "common/core/error.h"

namespace switchback {
namespace {

constexpr std::uint32_t kApplicationId = 0x5377426b;  // "SwBk"

// The nth turns version n into n + 1. One that has been released never changes: add another, and a
// sample of its version to tests/unit/store.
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
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), path);
  std::string header(kHeaderSize, '\0');
  file.read(header.data(), kHeaderSize);
  if (!file && file.gcount() == 0 && file.eof()) return;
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

}  // namespace

void claim_database_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) throw std::system_error(errno, std::generic_category(), path);
    close(file);
    return;
  }
  if (!S_ISREG(status.st_mode)) throw InputError(path + ": is not a file");
  check_header(path);
  // A restored copy may have lost its mode. The group's access may be a volume's, so it stays.
  if ((status.st_mode & S_IRWXO) != 0) chmod(path.c_str(), S_IRUSR | S_IWUSR);
}

void update_schema(sqlite::Connection& database) {
  database.run("PRAGMA quick_check(1)", {}, [&](const sqlite::Row& row) {
    if (row.text(0) != "ok") throw sqlite::Error(database.name() + ": fails SQLite's check", true);
  });
  if (version_of(database) == kSchemaVersion) return;
  database.transact([&] {
    for (std::int64_t version = version_of(database); version < kSchemaVersion; ++version) {
      database.run_script(kMigrations.at(static_cast<std::size_t>(version)));
    }
    database.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                    kApplicationId, kSchemaVersion));
  });
}

void require_current_schema(sqlite::Connection& database) {
  const std::int64_t version = database.integer("PRAGMA user_version");
  if (version != kSchemaVersion) throw std::runtime_error(too_new(database.name(), version));
}

}  // namespace switchback
