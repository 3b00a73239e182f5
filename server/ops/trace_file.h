// `--trace`: every vehicle's position at every tick, in a file that never ends in half a row.
#pragma once

#include <string>
#include <string_view>

#include "common/core/row_file.h"

namespace switchback {

struct WorldState;

class TraceFile {
 public:
  // An earlier file at the path is kept, under a numbered name. Throws std::system_error.
  explicit TraceFile(const std::string& path);

  void add_tick(const WorldState& state);
  // Throws std::system_error unless everything was written.
  void finish();

 private:
  void add_row(std::string_view row);

  RowFile file_;
  std::string rows_;  // of the page that is being filled
  std::size_t room_;  // bytes left in that page
};

}  // namespace switchback
