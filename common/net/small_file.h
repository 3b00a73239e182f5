#pragma once

#include "common/core/text.h"
#include "common/platform/input_file.h"

namespace switchback {

inline auto read_small_file(const std::string& path, std::size_t max_size) {
  return read_file_if_exists(path, max_size);
}

}  // namespace switchback
