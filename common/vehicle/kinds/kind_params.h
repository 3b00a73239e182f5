// The one list of the kinds of vehicle. New ones go at the end, since the wire numbers them.
#pragma once

#include <tuple>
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

// A kind whose params name no `State` shares that of another kind.
template <class Params>
auto own_state() {
  if constexpr (requires { typename Params::State; }) {
    return std::tuple<typename Params::State>{};
  } else {
    return std::tuple{};
  }
}

template <class... States>
std::variant<States...> variant_of(const std::tuple<States...>& states);
template <class... Params>
auto states_of(const std::variant<Params...>& params)
    -> decltype(variant_of(std::tuple_cat(own_state<Params>()...)));

// The states that the kinds can have, in the same order.
using KindState = decltype(states_of(KindParams{}));

}  // namespace switchback
