// The screen that a client with no server to join starts on.
#pragma once

#include <memory>

#include "client/desktop/screens/screen.h"

namespace switchback::desktop {

// It also shows the games that begin in it. It keeps the language, quality and volume of the
// context's options at what the user chooses.
std::unique_ptr<Screen> make_menu_screen(const ScreenContext& context);

}  // namespace switchback::desktop
