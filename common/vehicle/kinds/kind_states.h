// The state of each kind of vehicle, in the order of `KindParams`.
#pragma once

#include <variant>

#include "common/vehicle/kinds/wheeled/wheeled_state.h"

namespace switchback {

using KindState = std::variant<WheeledState>;

}  // namespace switchback
