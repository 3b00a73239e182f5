// A table of a level file that belongs to a mode. The level keeps it as a plain `Value`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/error.h"

namespace switchback {

class TomlFile;
class Value;
struct Level;
struct TomlValue;

// `level_table<T>()` in level_table_of.h makes one from a struct.
struct LevelTable {
  std::string_view name;
  // As paths that start with the name.
  std::vector<std::string> (*keys)();
  // Checks each key by its rule.
  Value (*read)(TomlFile& file, const TomlValue& table);
  // Checks it against the level, once that has its terrain and routes, and may add to the level.
  void (*resolve)(Value& table, const std::string& level_path, Level& level,
                  std::vector<Problem>& problems);
};

// With none, a level's unknown tables are passed over. With any, they are errors.
using LevelTables = std::span<const LevelTable>;

}  // namespace switchback
