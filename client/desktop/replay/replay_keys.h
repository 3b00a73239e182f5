// The keys and gamepad buttons that control a replay, as on any video player.
#pragma once

#include "client/desktop/replay/replay_session.h"

union SDL_Event;

namespace switchback::desktop {

// Returns whether the event was one of them.
bool press_replay_key(const SDL_Event& event, ReplaySession& replay);

}  // namespace switchback::desktop
