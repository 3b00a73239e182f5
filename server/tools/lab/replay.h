// switchback-lab replay: a summary of a recording, and a check that it simulates again exactly.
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
