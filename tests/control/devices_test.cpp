#include <gmock/gmock.h>

#include <filesystem>
#include "client/desktop/input/action_mapper.h"
#include "client/desktop/input/input_builder.h"
#include "client/desktop/input/seat_controls.h"
#include "client/desktop/ui/bindings_page.h"
#include "tests/control/virtual_device.h"
#include "tests/support/process/files.h"

namespace switchback::desktop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum DeviceKind;

class VirtualDevices : public testing::Test {
 protected:
  VirtualDevices() {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    restart();
  }

  void restart() { action_mapper = std::make_unique<ActionMapper>(folder.path()); }
  void send(const SDL_Event& event) {
    if (page) {
      page->handle(event);
      return;
    }
    for (const Action action : action_mapper->handle(event, ControlScheme::kWheels, input_builder))
      begun.push_back(action);
  }
  // Delivers what the devices have to say, and runs that many ticks.
  Input run(int ticks = 60, double speed = 0) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) send(event);
    for (int tick = 0; tick < ticks; ++tick)
      input_builder.commit(input_builder.build(1.0 / 60, speed));
    return input_builder.last();
  }
  std::unique_ptr<VirtualDevice> plug_in(SDL_JoystickType type, const char* name) {
    auto device = std::make_unique<VirtualDevice>(type, name);
    run();
    return device;
  }
  void tap(VirtualDevice& device, int button) {
    for (const bool down : {true, false}) {
      device.hold(button, down);
      run(1);
    }
  }

  TemporaryDirectory folder;
  std::unique_ptr<ActionMapper> action_mapper;
  std::optional<ui::BindingsPage> page;
  InputBuilder input_builder;
  std::vector<Action> begun;
};

TEST_F(VirtualDevices, AGamepadDrivesByDegreesAndLetsGoWhenUnplugged) {
  auto pad = plug_in(SDL_JOYSTICK_TYPE_GAMECONTROLLER, "Pad");
  pad->move(SDL_CONTROLLER_AXIS_LEFTX, 0.14);
  EXPECT_EQ(run(), Input{});
  pad->move(SDL_CONTROLLER_AXIS_LEFTX, -1);
  pad->move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 0);
  EXPECT_GT(run(1).steer, -0.1);
  EXPECT_EQ(run().steer, -1);
  EXPECT_NEAR(run().throttle, (0.5 - 0.05) / 0.95, 1e-3);
  // Halfway beyond the dead zone is a quarter of the lock, and steering settles there.
  pad->move(SDL_CONTROLLER_AXIS_LEFTX, -0.575);
  EXPECT_NEAR(run().steer, -0.25, 1e-3);
  EXPECT_NEAR(run(1).steer, -0.25, 1e-3);
  tap(*pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER);
  pad->hold(SDL_CONTROLLER_BUTTON_A, true);
  EXPECT_TRUE(run().handbrake);
  EXPECT_EQ(action_mapper->in_use(), kGamepad);
  pad.reset();
  EXPECT_EQ(run(), Input{.shift_up = 1});

  pad = plug_in(SDL_JOYSTICK_TYPE_GAMECONTROLLER, "Pad");
  pad->move(SDL_CONTROLLER_AXIS_TRIGGERLEFT, 1);
  EXPECT_EQ(run().throttle, -1);
}

TEST_F(VirtualDevices, AWheelSteersAtOnceAndKeysStillWorkBesideIt) {
  const auto wheel = plug_in(SDL_JOYSTICK_TYPE_WHEEL, "Wheel");
  action_mapper->axes().wheel_dead_zone = 0;
  wheel->move(0, 0.25);
  EXPECT_NEAR(run(1, 50).steer, 0.5, 1e-3);
  EXPECT_TRUE(run(1, 50).aids_off.steering);
  wheel->move(0, 0);
  EXPECT_EQ(run(1, 50).steer, 0);
  send(key_event(SDL_SCANCODE_A));
  EXPECT_THAT(run(1).steer, testing::AllOf(testing::Lt(0), testing::Gt(-0.1)));
  EXPECT_FALSE(run(1).aids_off.steering);
}

TEST_F(VirtualDevices, PedalsOfTheirOwnAreLearnedByPressingThemAndKept) {
  auto pedals = std::make_unique<VirtualDevice>(SDL_JOYSTICK_TYPE_UNKNOWN, "Pedals");
  pedals->move(0, 1);
  EXPECT_EQ(run(), Input{}) << "only a wheel's first axis steers";
  action_mapper->capture({Action::kForward, kJoystick});
  pedals->move(0, 0.95);
  run();
  EXPECT_TRUE(action_mapper->capturing());
  pedals->move(0, 0.2);
  run();
  EXPECT_THAT(read_text(folder.path("controls.toml")),
              HasSubstr("[joystick.\"Pedals\"]\nforward = [\"axis 0 from 1 to -1\"]"));

  restart();
  pedals->move(0, -1);
  EXPECT_EQ(run(), Input{.throttle = 1});
  pedals->move(0, 1);
  EXPECT_EQ(run(), Input{});
  pedals->move(0, -1);
  run();
  pedals.reset();
  EXPECT_EQ(run(), Input{});
}

TEST_F(VirtualDevices, AShakingAxisPressesOnceAndAHatHasFourSides) {
  folder.write("controls.toml",
               "format = 1\n[wheel]\nshift_up = 'axis 3 from 0 to 1'\nhelp = 'hat 0 left'");
  restart();
  const auto wheel = plug_in(SDL_JOYSTICK_TYPE_WHEEL, "Wheel");
  for (const double position : {0.55, 0.65, 0.55, 0.65, 0.1, 0.9}) {
    wheel->move(3, position);
    run(1);
  }
  for (const int sides : {SDL_HAT_UP, SDL_HAT_LEFTUP, SDL_HAT_LEFT}) {
    wheel->tilt_hat(static_cast<Uint8>(sides));
    run(1);
  }
  EXPECT_THAT(begun, ElementsAre(Action::kShiftUp, Action::kShiftUp, Action::kHelp));
}

TEST_F(VirtualDevices, ACapturedKeyDoesNothingElseAndEscapeCancels) {
  action_mapper->capture({Action::kFlip, kKeyboard});
  send(key_event(SDL_SCANCODE_ESCAPE));
  action_mapper->capture({Action::kRope, kKeyboard});
  send(key_event(SDL_SCANCODE_DELETE));
  action_mapper->capture({Action::kMute, kKeyboard});
  send(key_event(SDL_SCANCODE_R));
  EXPECT_EQ(action_mapper->displaced(), Action::kReset);
  restart();
  for (const auto key : {SDL_SCANCODE_F, SDL_SCANCODE_X, SDL_SCANCODE_M, SDL_SCANCODE_R})
    send(key_event(key));
  EXPECT_THAT(begun, ElementsAre(Action::kFlip, Action::kMute));
}

TEST_F(VirtualDevices, ThePageWorksByAGamepadAlone) {
  const auto pad = plug_in(SDL_JOYSTICK_TYPE_GAMECONTROLLER, "Pad");
  page.emplace(*action_mapper);
  // The first box wants a key, which a button declines.
  for (const int button :
       {SDL_CONTROLLER_BUTTON_A, SDL_CONTROLLER_BUTTON_B, SDL_CONTROLLER_BUTTON_DPAD_RIGHT,
        SDL_CONTROLLER_BUTTON_DPAD_RIGHT, SDL_CONTROLLER_BUTTON_A, SDL_CONTROLLER_BUTTON_B}) {
    tap(*pad, button);
  }
  ASSERT_FALSE(page->closed());
  // Up past the two buttons is the last slider.
  for (int step = 0; step < 3; ++step) tap(*pad, SDL_CONTROLLER_BUTTON_DPAD_UP);
  tap(*pad, SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
  tap(*pad, SDL_CONTROLLER_BUTTON_B);
  ASSERT_TRUE(page->closed());
  page.reset();

  restart();
  pad->hold(SDL_CONTROLLER_BUTTON_B, true);
  EXPECT_EQ(run(), Input{.throttle = 1});
  EXPECT_EQ(action_mapper->axes().wheel_lock, 0.51);
}

TEST_F(VirtualDevices, ABrokenFileIsReportedAndNeverReplaced) {
  const std::string broken = "format = 1\n[keys]\nforward = [\"W\"";
  const std::string file = folder.write("controls.toml", broken);
  action_mapper->save();
  restart();
  EXPECT_THAT(action_mapper->problem(), HasSubstr("controls.toml:3"));
  action_mapper->capture({Action::kForward, kKeyboard});
  send(key_event(SDL_SCANCODE_1));
  send(key_event(SDL_SCANCODE_1));
  EXPECT_EQ(run().throttle, 1);
  action_mapper->restore_defaults();
  EXPECT_EQ(read_text(file), broken);
}

TEST_F(VirtualDevices, SavingKeepsAnEditedFileOnce) {
  const std::string edited = "format = 1\n# For my left hand.\n[keys]\nforward = ['I']\n";
  folder.write("controls.toml", edited);
  restart();
  action_mapper->save();
  EXPECT_THAT(read_text(folder.path("controls.toml")), HasSubstr("forward = [\"I\"]"));
  action_mapper->restore_defaults();
  EXPECT_EQ(read_text(folder.path("controls-1.toml")), edited);
  EXPECT_FALSE(std::filesystem::exists(folder.path("controls-2.toml")));
}

}  // namespace
}  // namespace switchback::desktop
