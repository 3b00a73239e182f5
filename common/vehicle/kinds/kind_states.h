// The states that kinds of vehicle can have. New ones go at the end, since the wire numbers them.
#pragma once

#include <variant>

#include "common/vehicle/kinds/boat/boat_state.h"
#include "common/vehicle/kinds/helicopter/helicopter_state.h"
#include "common/vehicle/kinds/hovercraft/hovercraft_state.h"
#include "common/vehicle/kinds/tank/tank_state.h"
#include "common/vehicle/kinds/trailer/trailer_state.h"
#include "common/vehicle/kinds/wheeled/wheeled_state.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

using KindState = std::variant<WheeledState, TankState, HovercraftState, HelicopterState, BoatState,
                               TrailerState, NoState>;

}  // namespace switchback
