// The settings and bindings that a player saved with the release.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/desktop/input/bindings_file.h"
#include "client/desktop/settings/settings.h"
#include "tests/release/release_files.h"

namespace switchback::desktop {
namespace {

TEST(Released, ThePlayersSettingsAreTheSame) {
  const Settings expected{
      .name = "Zoë",
      .vehicle = "truck",
      .spectate = true,
      .language = Language::kTraditionalChinese,
      .quality = Quality::kLow,
      .volume = 0.25,
      .host = {.level = "circuit", .mode = "race", .ai = 7, .open = true, .port = 7800},
      .recent = {{"race.example:7777"}, {"192.0.2.7"}}};
  EXPECT_EQ(parse_settings(read_text(released("config/settings.toml")), "settings.toml"), expected);
}

TEST(Released, ThePlayersBindingsAreTheSame) {
  const Bindings bindings =
      read_bindings(read_text(released("config/controls.toml")), "controls.toml");
  constexpr int kKeyB = 5;
  EXPECT_EQ(bindings.axes.wheel_lock, 0.75);
  EXPECT_THAT(
      bindings.sources(Action::kHandbrake, DeviceKind::kKeyboard),
      testing::ElementsAre(InputSource{{DeviceKind::kKeyboard, ControlType::kButton, kKeyB}}));
  EXPECT_THAT(bindings.sources(Action::kClutch, DeviceKind::kJoystick),
              testing::Contains(InputSource{
                  {DeviceKind::kJoystick, ControlType::kAxis, 4, "Test Pedals"}, 1, -1}));
  // A new action's default must not take a key that the player has given to another.
  EXPECT_EQ(std::ranges::count(bindings.list,
                               InputSource{{DeviceKind::kKeyboard, ControlType::kButton, kKeyB}},
                               &Binding::source),
            1);
}

}  // namespace
}  // namespace switchback::desktop
