// The kinds of vehicle, ready to step, in the order of `KindParams`. Each is a class with:
//
//   Params, State   its part of the vehicle's file and of its state
//   check, doubt    find what is impossible, and what is implausible, in its parameters
//   outline         the facts that code outside the kind needs
//   state_at        its state when moving straight ahead at a speed
//   fits            whether a state from outside is safe to step
//   aim             moves its steering, and says where to probe the ground
//   step            applies its forces for one tick
#pragma once

#include <variant>

#include "common/vehicle/kinds/wheeled/wheeled.h"

namespace switchback {

using Kind = std::variant<Wheeled>;

}  // namespace switchback
