// Scripted wrecks: a set motion that gives way to physics.
#pragma once

#include "common/sim/actor.h"
#include "common/sim/stage.h"

namespace switchback {

// After a wreck's own forces. Does nothing once its script has played.
void play_wreck(const Stage& stage, Actor& actor, double dt);

}  // namespace switchback
