// switchback-lab laps: the best laps of time trials in a server's database, which it only reads.
#pragma once

#include <optional>
#include <string>

namespace switchback {

struct StoredLapsOptions {
  std::string state_dir;
  int lap = 0;  // the one to write
  std::optional<std::string> out;
};

// Writes one lap as a recording if there is an `out`, or else returns a table of them all. Throws
// InputError.
std::string stored_laps(const StoredLapsOptions& options);

}  // namespace switchback
