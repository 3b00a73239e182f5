// A server's debug drawing of what its AI drivers intend, placed on the vehicles as shown.
#pragma once

#include <functional>
#include <optional>

#include "client/desktop/tools/physics/figure.h"
#include "proto/messages/ai_debug_draw.h"

namespace switchback::desktop::physics {

// Nothing for a vehicle that is not shown, whose lines are then left out.
using PoseOf = std::function<std::optional<Pose>(VehicleId)>;

void add_ai_drawing(const AiDebugDraw& drawing, const PoseOf& pose_of, Figure& figure);

}  // namespace switchback::desktop::physics
