// The one list of the kinds of vehicle. New ones go at the end, since the wire numbers them.
#pragma once

#include <variant>

#include "common/vehicle/kinds/boat/boat_data.h"
#include "common/vehicle/kinds/helicopter/helicopter_data.h"
#include "common/vehicle/kinds/hovercraft/hovercraft_data.h"
#include "common/vehicle/kinds/loose/loose_data.h"
#include "common/vehicle/kinds/motorcycle/motorcycle_data.h"
#include "common/vehicle/kinds/tank/tank_data.h"
#include "common/vehicle/kinds/trailer/trailer_data.h"
#include "common/vehicle/kinds/turret/turret_data.h"
#include "common/vehicle/kinds/wheeled/wheeled_data.h"

namespace switchback {

using KindParams =
    std::variant<WheeledParams, TankParams, HovercraftParams, HelicopterParams, BoatParams,
                 MotorcycleParams, FixedTurretParams, TrailerParams, LooseParams>;

// The kind for a rigid body that does nothing of its own.
inline KindParams bare_body_kind() { return LooseParams{}; }

}  // namespace switchback
