// Makes a mode's table of a level file from a struct with a field list, a kName, and
//
//   void resolve(const std::string& level_path, Level& level, std::vector<Problem>& problems);
#pragma once

#include "common/content/level/level_table.h"
#include "common/content/toml/key_list.h"
#include "common/content/toml/table_reader.h"
#include "common/core/value_fields.h"

namespace switchback {

template <class T>
LevelTable level_table() {
  return {T::kName, [] { return list_keys<T>(std::string(T::kName)); },
          [](TomlFile& file, const TomlValue& table) {
            T record;
            TableReader::read(file, table, record);
            return to_value(record);
          },
          [](Value& table, const std::string& path, Level& level, std::vector<Problem>& problems) {
            auto record = from_value<T>(table);
            record.resolve(path, level, problems);
            table = to_value(record);
          }};
}

}  // namespace switchback
