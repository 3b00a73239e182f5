// A CSV file of positions, which never ends in half a row, even after `kill -9`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "common/core/vec.h"
#include "common/program/row_file.h"

namespace switchback {

class TraceFile {
 public:
  // It can be read as it grows, unless it replaces an earlier file, which then stays until
  // `finish`. Throws std::system_error.
  TraceFile(const std::string& path, EarlierFile earlier, std::string_view header);

  void add_row(std::initializer_list<std::int64_t> numbers, const Vec3& position);
  // Throws std::system_error unless everything was written.
  void finish();

 private:
  RowFile file_;
  std::string rows_;  // of the page that is being filled
  std::size_t room_;  // bytes left in that page
};

}  // namespace switchback
