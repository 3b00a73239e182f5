// For tests that run the client's code in their own process, with no display.
#pragma once

#include <SDL.h>

#include <functional>
#include <thread>

#include "client/desktop/app.h"
#include "tests/e2e/desktop/fixtures.h"

namespace switchback::desktop {

class InProcess : public DesktopClient {
 protected:
  InProcess() {
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    setenv(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1", 1);
  }

  // Runs the whole client from its menu, until `user` returns on another thread.
  static void run_while(const std::function<void(const StatusFile&)>& user) {
    const std::array arguments{"switchback-client", "--quality", "low", "--window", "320x180"};
    ClientOptions options =
        parse_client_options(static_cast<int>(arguments.size()), arguments.data()).value();
    const StatusFile status;
    options.status_file = status.flags().back();
    const std::jthread player([&] {
      user(status);
      SDL_Event quit{.type = SDL_QUIT};
      SDL_PushEvent(&quit);
    });
    EXPECT_EQ(run_client(options), 0);
  }
};

}  // namespace switchback::desktop
