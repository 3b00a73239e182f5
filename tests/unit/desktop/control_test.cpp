#include <SDL2/SDL_scancode.h>
#include <gtest/gtest.h>

#include "client/desktop/hud/chat_box.h"
#include "client/desktop/input/bindings.h"
#include "client/desktop/input/input_builder.h"
#include "client/desktop/input/seat_controls.h"
#include "client/desktop/settings/options.h"
#include "client/desktop/text/catalog.h"
#include "common/content/load.h"
#include "common/core/error.h"
#include "common/core/scalar.h"
#include "common/net/files/key_store.h"
#include "tests/support/process/files.h"

namespace switchback::desktop {
namespace {

constexpr int kKey = 1;
constexpr int kOtherKey = 2;

Input run(InputBuilder& input_builder, int ticks, int tick_rate = 60, double speed = 0) {
  Input input;
  for (int tick = 0; tick < ticks; ++tick) {
    input = input_builder.build(1.0 / tick_rate, speed);
    input_builder.commit(input);
  }
  return input;
}

float steer_after(int ticks, int tick_rate, double speed) {
  InputBuilder input_builder;
  input_builder.press(kKey, Action::kRight);
  return run(input_builder, ticks, tick_rate, speed).steer;
}

TEST(InputBuilder, TheAimingKeysAndTheTriggerWorkAnArmOnlyWhereThereIsOne) {
  for (const bool has_arm : {false, true}) {
    InputBuilder input_builder;
    input_builder.set_arm_control(has_arm);
    input_builder.press(kKey, remap_action(ControlScheme::kGunner, Action::kForward));
    input_builder.press(kOtherKey, remap_action(ControlScheme::kGunner, Action::kHandbrake));
    const Input input = run(input_builder, 30);
    EXPECT_TRUE(input.fire);
    EXPECT_EQ(input.grip, has_arm);
    EXPECT_EQ(input.arm_forward, has_arm ? 1 : 0);
    input_builder.release_all();
    EXPECT_FALSE(run(input_builder, 1).works_arm());
  }
}

TEST(InputBuilder, SteeringRampsToFullLockAndStaysThere) {
  EXPECT_GT(steer_after(1, 60, 0), 0);
  EXPECT_LT(steer_after(1, 60, 0), 0.1);
  EXPECT_EQ(steer_after(30, 60, 0), 1);
  EXPECT_EQ(steer_after(300, 60, 0), 1);
}

TEST(InputBuilder, SteeringIsGentlerAtSpeed) {
  EXPECT_LT(steer_after(10, 60, 30), steer_after(10, 60, 0) / 3);
}

TEST(InputBuilder, SteeringTakesTheSameTimeAtAnyTickRate) {
  EXPECT_NEAR(steer_after(4, 20, 10), steer_after(48, 240, 10), 1e-5);
}

TEST(InputBuilder, ReleasedSteeringCentersWithoutOvershoot) {
  InputBuilder input_builder;
  input_builder.press(kKey, Action::kLeft);
  ASSERT_EQ(run(input_builder, 60).steer, -1);
  input_builder.release(kKey);
  for (int tick = 0; tick < 20; ++tick) EXPECT_LE(run(input_builder, 1).steer, 0);
  EXPECT_EQ(run(input_builder, 1).steer, 0);
}

TEST(InputBuilder, InputDoesNotDependOnHowOftenItIsAskedFor) {
  InputBuilder seldom;
  InputBuilder often;
  seldom.press(kKey, Action::kRight);
  often.press(kKey, Action::kRight);
  for (int tick = 0; tick < 10; ++tick) {
    for (int poll = 0; poll < 24; ++poll) often.build(1.0 / 60, 0);
    EXPECT_EQ(run(often, 1), run(seldom, 1));
  }
}

Input holding(int key, ControlScheme scheme) {
  InputBuilder input_builder;
  input_builder.set_aim({}, aim_limits({}));
  for (const Binding& binding : default_bindings().list) {
    if (binding.source.control == Control{.code = key})
      input_builder.press(key, remap_action(scheme, binding.action));
  }
  return run(input_builder, 30);
}

TEST(InputBuilder, KeysMeanWhatTheRoleNeeds) {
  EXPECT_EQ(holding(SDL_SCANCODE_SPACE, ControlScheme::kWheels), Input{.handbrake = true});
  EXPECT_EQ(holding(SDL_SCANCODE_SPACE, ControlScheme::kFlight), Input{.rise = 1});
  EXPECT_EQ(holding(SDL_SCANCODE_LSHIFT, ControlScheme::kFreeCamera), Input{.rise = -1});
  EXPECT_EQ(holding(SDL_SCANCODE_E, ControlScheme::kWheels), Input{.shift_up = 1});
  EXPECT_EQ(holding(SDL_SCANCODE_E, ControlScheme::kStrafing), Input{.strafe = 1});
  EXPECT_EQ(holding(SDL_SCANCODE_H, ControlScheme::kWheels), Input{.hitch = 1});
  EXPECT_EQ(holding(SDL_SCANCODE_X, ControlScheme::kSteering), Input{.rope = 1});
  // Half a second at the default 60° a second.
  EXPECT_NEAR(holding(SDL_SCANCODE_D, ControlScheme::kGunner).aim_yaw, 30.0 / 180, 1e-5);
  EXPECT_NEAR(holding(SDL_SCANCODE_J, ControlScheme::kSteering).aim_yaw, -30.0 / 180, 1e-5);
}

TEST(InputBuilder, AimStaysWhereItIsPutWithinTheTurretsLimits) {
  InputBuilder input_builder;
  input_builder.set_aim({radians(45), 0},
                        aim_limits({.yaw_limit_deg = 90, .pitch_range_deg = {-10, 45}}));
  EXPECT_FLOAT_EQ(run(input_builder, 10).aim_yaw, 0.25);
  input_builder.move_aim({10, 10});
  EXPECT_FLOAT_EQ(run(input_builder, 10).aim_pitch, 0.5);
  input_builder.move_aim({radians(-90), 0});
  EXPECT_NEAR(run(input_builder, 1).aim_yaw, 0, 1e-6);

  input_builder.set_aim({radians(170), 0}, aim_limits({}));
  input_builder.move_aim({radians(20), 0});
  EXPECT_NEAR(run(input_builder, 1).aim_yaw, -170.0 / 180, 1e-6);
}

TEST(SeatControls, HelpAndTheSeatLineFollowTheSeat) {
  const VehicleParams tank = load_vehicle("tank");
  const auto offers = [&](const SeatView& seat, std::string_view label) {
    return std::ranges::count(
               key_hints_of(seat_controls_of(tank, {.locomotion = Locomotion::kSkidSteer}, seat)),
               label, &KeyHint::label) == 1;
  };
  EXPECT_TRUE(offers({.drives = true, .aims = true}, "hud.key.aim"));
  EXPECT_FALSE(offers({.drives = true}, "hud.key.aim"));
  EXPECT_FALSE(offers({.drives = true}, "hud.key.handbrake"));
  const SeatView gunner{.index = 1, .aims = true};
  EXPECT_TRUE(offers(gunner, "hud.key.next_seat"));
  EXPECT_FALSE(offers(gunner, "hud.key.drive"));
  EXPECT_EQ(describe_seat(Catalog(), tank, gunner), "Tank  ·  gunner, seat 2 of 2");
  EXPECT_TRUE(
      describe_seat(Catalog(Language::kTraditionalChinese), tank, gunner).starts_with("戰車"));
}

TEST(InputBuilder, TapBetweenTwoTicksCountsOnce) {
  InputBuilder input_builder;
  for (const Action action : {Action::kHandbrake, Action::kShiftUp, Action::kReset}) {
    input_builder.press(kKey, action);
    input_builder.release(kKey);
  }
  EXPECT_EQ(run(input_builder, 1), (Input{.handbrake = true, .shift_up = 1, .reset = 1}));
  EXPECT_EQ(run(input_builder, 1), (Input{.shift_up = 1, .reset = 1}));
}

TEST(InputBuilder, ActionHoldsUntilItsLastKeyIsReleased) {
  InputBuilder input_builder;
  input_builder.press(kKey, Action::kForward);
  input_builder.press(kOtherKey, Action::kForward);
  input_builder.release(kKey);
  EXPECT_EQ(run(input_builder, 30).throttle, 1);
  input_builder.release(kOtherKey);
  EXPECT_EQ(run(input_builder, 1).throttle, 0);
}

TEST(InputBuilder, BothPedalsBrake) {
  InputBuilder input_builder;
  input_builder.press(kKey, Action::kForward);
  input_builder.press(kOtherKey, Action::kBackward);
  EXPECT_EQ(run(input_builder, 5), (Input{.brake = 1}));
}

TEST(ChatBox, ErasesWholeCharacters) {
  ui::ChatBox chat;
  chat.open();
  chat.type("né車");
  chat.erase_last();
  EXPECT_EQ(chat.submit(), "né");
  EXPECT_FALSE(chat.is_open());
}

TEST(KeyStore, RefusesAChangedKeyUntilThatKeyIsAccepted) {
  const TemporaryDirectory folder;
  const PublicKey first{1};
  const PublicKey second{2};
  EXPECT_TRUE(KeyStore(folder.path()).trusts("host", first, std::nullopt));

  KeyStore later(folder.path());
  EXPECT_FALSE(later.trusts("host", second, std::nullopt));
  EXPECT_FALSE(later.trusts("host", second, PublicKey{3}));
  EXPECT_EQ(later.changed_key().value().known, first);
  EXPECT_EQ(later.changed_key().value().offered, second);
  EXPECT_TRUE(later.trusts("host", second, second));

  KeyStore last(folder.path());
  EXPECT_TRUE(last.trusts("host", second, std::nullopt));
  EXPECT_FALSE(last.trusts("host", first, std::nullopt));
  EXPECT_EQ(last.identity().public_key, later.identity().public_key);
}

ClientOptions parsed(std::vector<const char*> arguments) {
  arguments.insert(arguments.begin(), "switchback-client");
  return parse_client_options(static_cast<int>(arguments.size()), arguments.data()).value();
}

TEST(ClientOptions, DefaultToALocalServer) {
  EXPECT_EQ(to_string(parsed({}).connection.server), "127.0.0.1:7777");
}

TEST(ClientOptions, ReachTheReplicaAndTheLink) {
  const ClientOptions options = parsed({"--name", "Ada", "--correction", "direct", "--link",
                                        "rtt=150", "--draw-corrections", "--window", "800x600"});
  EXPECT_EQ(options.replica.name, "Ada");
  EXPECT_EQ(options.replica.correction.mode, CorrectionMode::kDirect);
  EXPECT_TRUE(options.replica.correction.draw_only);
  EXPECT_EQ(options.connection.link.value().rtt_ms, 150);
  EXPECT_EQ(options.window, (Size{800, 600}));
}

TEST(ClientOptions, RefuseWhatCannotWork) {
  EXPECT_THROW(parsed({"--window", "800"}), InputError);
  EXPECT_THROW(parsed({"--window", "0x0"}), InputError);
  EXPECT_THROW(parsed({"--screenshot", "/no/such/folder/a.png"}), InputError);
  EXPECT_THROW(parsed({"--spectate", "--vehicle", "sedan"}), InputError);
}

}  // namespace
}  // namespace switchback::desktop
