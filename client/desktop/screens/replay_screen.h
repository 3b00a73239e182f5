// The screen that plays a recording.
#pragma once

#include <memory>

#include "client/desktop/screens/screen.h"

namespace switchback::desktop {

// Plays the file that the context's options name. Throws InputError if that cannot be played.
std::unique_ptr<Screen> make_replay_screen(const ScreenContext& context);

}  // namespace switchback::desktop
