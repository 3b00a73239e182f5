// The screen of a player or a spectator on a server.
#pragma once

#include <memory>

#include "client/desktop/screens/screen.h"

namespace switchback::desktop {

// Connects as the desk's options say. It tells the server when it goes.
std::unique_ptr<Screen> make_drive(const Desk& desk);

}  // namespace switchback::desktop
