// The screen of a player or a spectator on a server.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "client/desktop/screens/screen.h"

namespace switchback::desktop {

class Tool;

// Connects as the context's options say. It tells the server when it goes.
std::unique_ptr<Screen> make_drive_screen(const ScreenContext& context);
// The same over any transport, and with any tools.
std::unique_ptr<Screen> make_drive_screen(
    const ScreenContext& context,
    std::function<std::unique_ptr<Transport>(const ClientOptions&)> connector,
    std::vector<std::unique_ptr<Tool>> tools);

}  // namespace switchback::desktop
