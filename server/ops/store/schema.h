// The database's tables, and how a file is recognized and brought up to date.
#pragma once

#include <string>

#include "server/ops/store/sqlite.h"

namespace switchback {

// Makes a private database with a new key if there is none. Throws InputError for a file that is
// empty, anyone else's or of a newer Switchback, before SQLite can touch it, and std::system_error
// if it cannot be read or written.
void prepare_database_file(const std::string& path);

// For a reader, which makes and migrates nothing. It throws likewise, and also if there is no file.
void check_database_file(const std::string& path);

// Checks the database and migrates it. Throws InputError or sqlite::Error, and changes nothing.
void update_schema(sqlite::Connection& database);

// Throws std::runtime_error if a newer Switchback has migrated the database meanwhile.
void require_current_schema(sqlite::Connection& database);

}  // namespace switchback
