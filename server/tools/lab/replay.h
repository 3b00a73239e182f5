// switchback-lab replay: a summary of a recording, and a check that it simulates again exactly.
// That of a time trial's lap must also take the time that it claims.
#pragma once

#include <string>

namespace switchback {

struct ReplayResult {
  std::string report;  // lines of text
  bool agrees = true;  // false only when verifying failed
};

// Throws InputError for a file that is not a recording, or is damaged.
ReplayResult replay(const std::string& path, bool verify);

}  // namespace switchback
