// The screen that plays a recording.
#pragma once

#include <memory>

#include "client/desktop/screens/screen.h"

namespace switchback::desktop {

// Of the file that the desk's options name. Throws InputError if that cannot be played.
std::unique_ptr<Screen> make_replay_viewer(const Desk& desk);

}  // namespace switchback::desktop
