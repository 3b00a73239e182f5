// A shortcut past the solver for a lone body that lies still on the fixed level.
#pragma once

#include <span>

#include "common/sim/collision/contact_manifold.h"

namespace switchback {

// Stops the body and fills in the manifold, if its contacts can do that by pushing and by friction.
// Otherwise it returns false, and changes nothing.
bool solve_resting_contact(ContactManifold& manifold, std::span<const ContactPoint> points);

}  // namespace switchback
