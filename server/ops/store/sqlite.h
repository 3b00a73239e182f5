// Connections, statements and transactions of SQLite, whose header stays out of ours.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "common/core/bytes.h"

struct sqlite3;       // NOLINT(readability-identifier-naming)
struct sqlite3_stmt;  // NOLINT(readability-identifier-naming)

namespace switchback::sqlite {

// Its message starts with the file's path.
class Error : public std::runtime_error {
 public:
  Error(const std::string& message, bool damage) : runtime_error(message), is_damage(damage) {}

  bool is_damage;  // the fault is in what the file holds, and not in the disk or a lock
};

// Nothing is NULL.
using Value = std::optional<std::variant<std::int64_t, std::string, ByteView>>;

class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  std::string text(int column) const;
  // Valid as long as the row.
  ByteView bytes(int column) const;

 private:
  sqlite3_stmt* statement_;
};

// For one thread at a time. Every member throws Error.
class Connection {
 public:
  // Says whether to go on waiting for another process's lock, after this many seconds.
  using BusyHandler = std::function<bool(double)>;

  // The file exists. With no path, the database is in memory.
  Connection(const std::optional<std::string>& path, BusyHandler busy_handler);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  const std::string& name() const { return name_; }
  // The bytes that its file would have.
  std::string serialize();

  void run_script(const std::string& sql);
  // One statement, with a value for each "?".
  void run(const char* sql, const std::vector<Value>& values = {},
           const std::function<void(const Row&)>& each_row = {});
  // The first column of the one row that a statement gives.
  std::int64_t integer(const char* sql);
  bool in_transaction() const;
  // Of rows, by the last statement.
  int changes() const;
  // Holds the write lock throughout. Either all of `body` is on the disk, or this throws.
  void transact(const std::function<void()>& body);

 private:
  static int on_busy(void* connection, int tries);
  void check(int code) const;

  std::string name_;
  BusyHandler busy_handler_;
  double busy_since_ = 0;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace switchback::sqlite
