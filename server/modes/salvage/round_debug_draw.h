// Draws a round's posts and sight cones, for a client's physics view.
#pragma once

#include "proto/messages/sketch.h"
#include "server/modes/salvage/salvage_round.h"

namespace switchback {

void sketch_round(const World& world, const SalvageRound& round, const Vec3& eye, Sketch& sketch);

}  // namespace switchback
