// The kinds of vehicle. New ones go at the end, since the wire numbers them.
#pragma once

#include <variant>

#include "common/vehicle/kinds/wheeled/wheeled_params.h"

namespace switchback {

using KindParams = std::variant<WheeledParams>;

}  // namespace switchback
