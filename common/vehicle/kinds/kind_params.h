// The one list of the kinds of vehicle. New ones go at the end, since the wire numbers them.
#pragma once

#include <variant>

#include "common/vehicle/kinds/boat/boat_params.h"
#include "common/vehicle/kinds/helicopter/helicopter_params.h"
#include "common/vehicle/kinds/hovercraft/hovercraft_params.h"
#include "common/vehicle/kinds/loose/loose_params.h"
#include "common/vehicle/kinds/motorcycle/motorcycle_params.h"
#include "common/vehicle/kinds/tank/tank_params.h"
#include "common/vehicle/kinds/trailer/trailer_params.h"
#include "common/vehicle/kinds/turret/turret_params.h"
#include "common/vehicle/kinds/wheeled/wheeled_params.h"

namespace switchback {

using KindParams =
    std::variant<WheeledParams, TankParams, HovercraftParams, HelicopterParams, BoatParams,
                 MotorcycleParams, FixedTurretParams, TrailerParams, LooseParams>;

// The kind for a rigid body that does nothing of its own.
inline KindParams bare_body_kind() { return LooseParams{}; }

}  // namespace switchback
