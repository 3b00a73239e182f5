// Draws a round's posts and sight cones, for a client's physics view.
#pragma once

#include "proto/messages/ai_debug_draw.h"
#include "server/modes/salvage/salvage_round.h"

namespace switchback {

void sketch_round(const World& world, const SalvageRound& round, const Vec3& eye,
                  AiDebugDraw& sketch);

}  // namespace switchback
