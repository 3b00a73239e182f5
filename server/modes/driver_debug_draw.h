// Draws the paths, aims and probes of AI drivers, for a client's physics view.
#pragma once

#include <vector>

#include "common/ai/driver.h"
#include "proto/messages/ai_debug_draw.h"

namespace switchback {

struct ActiveDriver {
  VehicleId vehicle = kNoVehicle;
  const Driver* driver = nullptr;
};

AiDebugLine::Point debug_point(const Vec3& at);
// Of the few drivers who are nearest to `eye`.
AiDebugDraw draw_drivers(const World& world, const Atlas& atlas, std::vector<ActiveDriver> drivers,
                         const Vec3& eye);

}  // namespace switchback
