// The curve in which a tow rope hangs.
#pragma once

#include <array>

#include "common/core/vec.h"

namespace switchback::desktop {

using RopePoints = std::array<Vec3, 13>;

// Straight when taut. No point hangs more than `most_sag` below the straight line.
RopePoints hang_rope(const Vec3& from, const Vec3& to, double rope_length, double most_sag);

}  // namespace switchback::desktop
