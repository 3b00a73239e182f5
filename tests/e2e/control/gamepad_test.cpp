// The whole client, driven by nothing but a virtual gamepad, against a real server.

#include "tests/control/virtual_device.h"
#include "tests/e2e/control/in_process.h"

namespace switchback::desktop {
namespace {

void tap(VirtualDevice& pad, int button) {
  for (const bool down : {true, false}) {
    pad.hold(button, down);
    ASSERT_TRUE(wait_until([&] { return pad.is_down(button) == down; }));
  }
}

void play(const Server& server, const StatusFile& status) {
  ASSERT_TRUE(status.reaches("screen", "menu"));
  std::optional<VirtualDevice> pad(std::in_place, SDL_JOYSTICK_TYPE_GAMECONTROLLER, "First pad");
  ASSERT_TRUE(status.reaches("devices", "First pad"));
  tap(*pad, SDL_CONTROLLER_BUTTON_DPAD_DOWN);
  tap(*pad, SDL_CONTROLLER_BUTTON_A);  // Join a server
  tap(*pad, SDL_CONTROLLER_BUTTON_A);  // the recent one
  ASSERT_TRUE(status.reaches("seat", testing::HasSubstr("driver")));
  EXPECT_LT(length(server.last_position()), 0.5);
  pad->move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1);
  ASSERT_TRUE(wait_until([&] { return server.last_position().x > 3; }));
  EXPECT_NEAR(server.last_position().y, 0, 0.5);

  pad.emplace(SDL_JOYSTICK_TYPE_GAMECONTROLLER, "Second pad");

  ASSERT_TRUE(status.reaches("devices", "Second pad"));
  pad->move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 0.5);
  pad->move(SDL_CONTROLLER_AXIS_LEFTX, 1);
  ASSERT_TRUE(wait_until([&] { return server.last_position().y < -2; }));

  // The trigger still counts after a pause, though it has not moved.
  tap(*pad, SDL_CONTROLLER_BUTTON_START);
  ASSERT_TRUE(status.reaches("overlay", "pause"));
  pad->move(SDL_CONTROLLER_AXIS_LEFTX, 0);
  pad->move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1);
  tap(*pad, SDL_CONTROLLER_BUTTON_START);
  ASSERT_TRUE(wait_until([&] { return length(server.last_position()) > 60; }));

  tap(*pad, SDL_CONTROLLER_BUTTON_START);
  ASSERT_TRUE(status.reaches("overlay", "pause"));
  tap(*pad, SDL_CONTROLLER_BUTTON_DPAD_UP);
  tap(*pad, SDL_CONTROLLER_BUTTON_A);
  EXPECT_TRUE(status.reaches("screen", "menu"));
}

using Gamepad = InProcess;

TEST_F(Gamepad, GoesFromTheMenuToDrivingAndIsSwappedOnTheWay) {
  const Server server;
  home.write("switchback/settings.toml",
             "format = 1\n[[recent]]\naddress = \"" + server.address() + "\"\n");
  run_while([&](const StatusFile& status) { play(server, status); });
}

}  // namespace
}  // namespace switchback::desktop
