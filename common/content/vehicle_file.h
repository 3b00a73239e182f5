// The part of reading a vehicle file that only `check_file` needs beyond load.h.
#pragma once

#include <string>
#include <string_view>

#include "common/content/load.h"

namespace switchback {

CheckedFile check_vehicle(std::string_view text, const std::string& file);

}  // namespace switchback
