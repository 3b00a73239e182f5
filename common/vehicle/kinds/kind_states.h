// The states that the kinds of vehicle can have, in the order of `KindParams`.
#pragma once

#include <tuple>
#include <variant>

#include "common/vehicle/kinds/kind_params.h"

namespace switchback {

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

using KindState = decltype(states_of(KindParams{}));

}  // namespace switchback
