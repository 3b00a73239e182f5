// The settings and bindings that a player saved with the release.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/desktop/control/bindings_file.h"
#include "client/desktop/start/settings.h"
#include "tests/release/release_files.h"

namespace switchback::desktop {
namespace {

TEST(Released, ThePlayersSettingsAreTheSame) {
  const Settings expected{"Zoë",
                          "truck",
                          true,
                          Language::kTraditionalChinese,
                          Quality::kLow,
                          0.25,
                          {},
                          {"circuit", HostedMode::kRace, 7, true, 7800},
                          {{"race.example:7777"}, {"192.0.2.7"}}};
  EXPECT_EQ(parse_settings(read_text(released("config/settings.toml")), "settings.toml"), expected);
}

TEST(Released, ThePlayersBindingsAreTheSame) {
  const Bindings bindings =
      read_bindings(read_text(released("config/controls.toml")), "controls.toml");
  constexpr int kKeyB = 5;
  EXPECT_EQ(bindings.axes.wheel_lock, 0.75);
  EXPECT_THAT(bindings.gestures(Action::kHandbrake, DeviceKind::kKeyboard),
              testing::ElementsAre(Gesture{{DeviceKind::kKeyboard, Part::kButton, kKeyB}}));
  EXPECT_THAT(
      bindings.gestures(Action::kClutch, DeviceKind::kJoystick),
      testing::Contains(Gesture{{DeviceKind::kJoystick, Part::kAxis, 4, "Test Pedals"}, 1, -1}));
  // A new action's default must not take a key that the player has given to another.
  EXPECT_EQ(
      std::ranges::count(bindings.list, Gesture{{DeviceKind::kKeyboard, Part::kButton, kKeyB}},
                         &Binding::gesture),
      1);
}

}  // namespace
}  // namespace switchback::desktop
