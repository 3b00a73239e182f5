// Where the samples of the release are. See README.md.
#pragma once

#include <string>

#include "tests/support/process/files.h"

namespace switchback {

inline std::string released(const std::string& name) {
  return source_path("tests/release/0.1.0/" + name);
}

}  // namespace switchback
