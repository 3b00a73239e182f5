// The results of a road test, for people and for scripts.
#pragma once

#include <string>

#include "server/tools/lab/measure/measure.h"

namespace switchback {

std::string table_report(const std::string& vehicle_name, const Measurements& all);
std::string json_report(const std::string& vehicle_name, const Measurements& all);

}  // namespace switchback
