// The keys and gamepad buttons that work a replay, as on any video player.
#pragma once

#include "client/desktop/replay/screening.h"

union SDL_Event;

namespace switchback::desktop {

// Returns whether the event was one of them.
bool press_replay_key(const SDL_Event& event, Screening& screening);

}  // namespace switchback::desktop
