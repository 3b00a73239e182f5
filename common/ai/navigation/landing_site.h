// Where an aircraft can land.
#pragma once

#include <optional>
#include <span>

#include "common/ai/navigation/path.h"
#include "common/sim/world.h"

namespace switchback {

// The nearest place that is level for `size` around and free, at most `range` from a point. Open
// water counts, since an aircraft hovers just over it.
std::optional<Vec2> find_landing_site(const World& world, Vec2 near, double range, double size,
                                      std::span<const Obstacle> obstacles);

}  // namespace switchback
