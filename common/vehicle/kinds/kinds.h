// The kinds of vehicle, ready to step, in the order of `KindParams`. Each is a class with:
//
//   Params, State       its part of the vehicle's file and of its state
//   kDefaultSeat        the one seat that it has when its file lists none
//   check               finds what is impossible in its parameters
//   check_plausibility  finds what is possible, but probably a mistake
//   spec                what it publishes about a model: a `VehicleSpec`
//   readout             and about a state: a `VehicleReadout`
//   state_at            its state when moving straight ahead at a speed
//   fits                whether a state from outside is safe to step
//   prepare_probes      moves its steering, and says where to probe the ground
//   step                applies its forces for one tick
//
// kind_defaults.h supplies those that a kind has no use for.
#pragma once

#include <variant>

#include "common/vehicle/kinds/boat/boat.h"
#include "common/vehicle/kinds/helicopter/helicopter.h"
#include "common/vehicle/kinds/hovercraft/hovercraft.h"
#include "common/vehicle/kinds/kind_params.h"
#include "common/vehicle/kinds/loose/loose.h"
#include "common/vehicle/kinds/motorcycle/motorcycle.h"
#include "common/vehicle/kinds/tank/tank.h"
#include "common/vehicle/kinds/trailer/trailer.h"
#include "common/vehicle/kinds/turret/turret.h"
#include "common/vehicle/kinds/wheeled/wheeled.h"

namespace switchback {

template <class... Params>
std::variant<typename Params::Kind...> kinds_of(const std::variant<Params...>& params);

using Kind = decltype(kinds_of(KindParams{}));

}  // namespace switchback
