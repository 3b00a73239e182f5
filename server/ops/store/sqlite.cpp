#include "server/ops/store/sqlite.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <chrono>
#include <thread>
#include <utility>

#include "common/core/assert.h"
#include "common/platform/clock.h"
#include "common/platform/file_system.h"

namespace switchback::sqlite {
namespace {

int bind_value(sqlite3_stmt* statement, int index, const Value& value) {
  if (!value) return sqlite3_bind_null(statement, index);
  if (const auto* text = std::get_if<std::string>(&*value)) {
    return sqlite3_bind_text(statement, index, text->data(), static_cast<int>(text->size()),
                             SQLITE_STATIC);
  }
  if (const auto* bytes = std::get_if<ByteView>(&*value))
    return sqlite3_bind_blob64(statement, index, bytes->data(), bytes->size(), SQLITE_STATIC);
  return sqlite3_bind_int64(statement, index, std::get<std::int64_t>(*value));
}

}  // namespace

bool Row::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Row::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Row::text(int column) const {
  const auto* const start = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  if (start == nullptr) return {};
  return {start, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

ByteView Row::bytes(int column) const {
  const auto* const start =
      static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_, column));
  return {start, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Connection::Connection(const std::optional<std::string>& path, BusyHandler busy_handler)
    : name_(path.value_or(":memory:")),
      busy_handler_(std::move(busy_handler)),
      handle_(nullptr, &sqlite3_close) {
  // A relative path that starts with "file:" would be read as a URI.
  const std::string plain = path ? absolute_path(*path) : name_;
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(plain.c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(opened);
  check(code);
  sqlite3_busy_handler(opened, &on_busy, this);
  // A commit is the removal of the journal, which only EXTRA makes sure of. A container may have no
  // folder for temporary files.
  run_script("PRAGMA synchronous = EXTRA; PRAGMA temp_store = MEMORY; PRAGMA trusted_schema = OFF");
}

std::string Connection::serialize() {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      sqlite3_serialize(handle_.get(), "main", &size, 0), &sqlite3_free);
  if (!bytes) throw std::bad_alloc();
  return {bytes.get(), bytes.get() + size};
}

void Connection::run_script(const std::string& sql) {
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Connection::run(const char* sql, const std::vector<Value>& values,
                     const std::function<void(const Row&)>& each_row) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(handle_.get(), sql, -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, &sqlite3_finalize);
  SB_ASSERT(std::cmp_equal(values.size(), sqlite3_bind_parameter_count(statement)));
  int index = 0;
  for (const Value& value : values) check(bind_value(statement, ++index, value));
  int code = sqlite3_step(statement);
  for (; code == SQLITE_ROW; code = sqlite3_step(statement)) {
    if (each_row) each_row(Row(statement));
  }
  if (code != SQLITE_DONE) check(code);
}

std::int64_t Connection::integer(const char* sql) {
  std::int64_t result = 0;
  run(sql, {}, [&](const Row& row) { result = row.integer(0); });
  return result;
}

bool Connection::in_transaction() const { return sqlite3_get_autocommit(handle_.get()) == 0; }

int Connection::changes() const { return sqlite3_changes(handle_.get()); }

void Connection::transact(const std::function<void()>& body) {
  SB_ASSERT(!in_transaction());
  run("BEGIN IMMEDIATE");
  try {
    body();
    run("COMMIT");
  } catch (...) {
    // This fails, harmlessly, where the error has rolled back already.
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

int Connection::on_busy(void* connection, int tries) {
  Connection& self = *static_cast<Connection*>(connection);
  const double now = steady_seconds();
  if (tries == 0) self.busy_since_ = now;
  if (!self.busy_handler_(now - self.busy_since_)) return 0;
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return 1;
}

void Connection::check(int code) const {
  if (code == SQLITE_OK) return;
  // The last is a statement that does not fit the tables.
  const bool damage = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
  throw Error(fmt::format("{}: {}", name_, sqlite3_errmsg(handle_.get())), damage);
}

}  // namespace switchback::sqlite
