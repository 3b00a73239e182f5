// For tests that run the client's code in their own process, with no display.
#pragma once

#include <SDL_hints.h>

#include "tests/e2e/desktop/fixtures.h"

namespace switchback::desktop {

class InProcess : public DesktopClient {
 protected:
  InProcess() {
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    setenv(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1", 1);
  }
};

}  // namespace switchback::desktop
