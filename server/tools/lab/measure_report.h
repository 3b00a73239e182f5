// A road test's results, for people and for scripts.
#pragma once

#include <string>

#include "common/measure/measure.h"

namespace switchback {

std::string table_report(const std::string& vehicle_name, const Measurements& all);
std::string json_report(const std::string& vehicle_name, const Measurements& all);

}  // namespace switchback
