// A shortcut past the solver for a lone body that lies still on the fixed level.
#pragma once

#include <span>

#include "common/sim/collisions.h"

namespace switchback {

// Stops the body and fills in the touch, if its contacts can do that by pushing and by friction.
// Otherwise it returns false, and changes nothing.
bool hold_still(Touch& touch, std::span<const ContactPoint> points);

}  // namespace switchback
