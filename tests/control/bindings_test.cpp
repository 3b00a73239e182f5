#include <SDL_scancode.h>
#include <gmock/gmock.h>

#include "client/desktop/input/bindings_file.h"
#include "common/core/error.h"

namespace switchback::desktop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using enum DeviceKind;

InputSource key(int code) { return {{.code = code}}; }

void expect_same(const Bindings& read, const Bindings& wanted) {
  EXPECT_EQ(read.axes, wanted.axes);
  for (std::size_t i = 0; i < kActionCount; ++i) {
    for (const DeviceKind kind : {kKeyboard, kGamepad, kJoystick}) {
      EXPECT_EQ(read.sources(static_cast<Action>(i), kind),
                wanted.sources(static_cast<Action>(i), kind))
          << enum_names(Action{})[i];
    }
  }
}

TEST(BindingsFile, ReadsBackWhatWasWritten) {
  Bindings bindings = default_bindings();
  bindings.axes.wheel_lock = 0.35;
  bindings.bind(Action::kFlip, kKeyboard, 0, std::nullopt);
  bindings.bind(Action::kChat, kKeyboard, 1, key(SDL_SCANCODE_BACKSLASH));
  bindings.bind(
      Action::kForward, kJoystick, 0,
      InputSource{{kJoystick, ControlType::kAxis, 2, R"(Ada's "Pro" v1.2 \ 踏板)"}, 1, -1});
  bindings.bind(Action::kHelp, kJoystick, 0, InputSource{{kJoystick, ControlType::kHat, 7}});
  expect_same(read_bindings(bindings_text(bindings), "f"), bindings);
}

TEST(BindingsFile, EveryKeyHasASpellingOfItsOwn) {
  for (int code = 1; code < SDL_NUM_SCANCODES; ++code) {
    ASSERT_EQ(parse_source(kKeyboard, source_text(key(code))), key(code)) << code;
  }
}

TEST(BindingsFile, WhatIsLeftOutKeepsItsDefaultUnlessItsKeyIsTaken) {
  const Bindings read = read_bindings(
      "\xef\xbb\xbf"
      "format = 1\r\n[keys]\r\nhandbrake = 'w'\r\n",
      "f");
  EXPECT_THAT(read.sources(Action::kHandbrake, kKeyboard), ElementsAre(key(SDL_SCANCODE_W)));
  EXPECT_THAT(read.sources(Action::kForward, kKeyboard), ElementsAre(key(SDL_SCANCODE_UP)));
  expect_same(read_bindings("format = 1", "f"), default_bindings());
}

TEST(BindingsFile, ErrorsNameTheLineAndTheCause) {
  for (const auto& [text, reason] : std::to_array<std::pair<std::string, std::string>>({
           {"[keys]", "f:1: needs format = 1"},
           {"format = 2", "f:1: needs format = 1"},
           {"format = 1\n[keyz]", "f:2: keyz is none of"},
           {"format = 1\nkeys = 3", "f:2: keys must be a table"},
           {"format = 1\n[keys]\nfly = 'W'", "f:3: there is no action fly"},
           {"format = 1\n[keys]\nflip = 'Wq'", "not \"Wq\""},
           {"format = 1\n[keys]\nflip = 4", "f:3: flip needs names"},
           {"format = 1\n[keys]\nflip = 'W'\nrope = 'W'", "bound to both rope and flip"},
           {"format = 1\n[wheel]\nleft = 'axis 0 from 1 to 1'", "f:3: left needs names"},
           {"format = 1\n[axes]\nstick_dead_zone = 15", "from 0 to 0.9"},
           {"format = 1\n[axes]\nwheel_lock = nan", "from 0.1 to 1"},
       })) {
    const std::string& bad = text;
    EXPECT_THAT([&] { read_bindings(bad, "f"); }, ThrowsMessage<InputError>(HasSubstr(reason)));
  }
}

TEST(Bindings, AControlServesOneAction) {
  Bindings bindings = default_bindings();
  EXPECT_EQ(bindings.bind(Action::kForward, kKeyboard, 0, key(SDL_SCANCODE_F)), Action::kFlip);
  EXPECT_THAT(bindings.sources(Action::kFlip, kKeyboard), IsEmpty());
  EXPECT_THAT(bindings.sources(Action::kForward, kKeyboard),
              ElementsAre(key(SDL_SCANCODE_F), key(SDL_SCANCODE_UP)));
  // A pedal takes both halves of its axis.
  bindings.bind(Action::kClutch, kJoystick, 0,
                InputSource{{kJoystick, ControlType::kAxis, 0}, 1, -1});
  EXPECT_THAT(bindings.sources(Action::kLeft, kJoystick), IsEmpty());
  EXPECT_THAT(bindings.sources(Action::kRight, kJoystick), IsEmpty());
}

TEST(Bindings, AnAxisRisesFromTheEdgeOfItsDeadZoneToItsEnd) {
  const Bindings bindings{.axes = {.stick_dead_zone = 0.2, .pedal_dead_zone = 0.1}};
  const Binding stick{Action::kAimLeft, {{kGamepad, ControlType::kAxis, 0}, 0, -1}};
  EXPECT_EQ(bindings.amount(stick, 1), 0);
  EXPECT_EQ(bindings.amount(stick, -0.2), 0);
  EXPECT_DOUBLE_EQ(bindings.amount(stick, -0.6), 0.5);
  EXPECT_EQ(bindings.amount(stick, -1), 1);
  const Binding pedal{Action::kForward, {{kJoystick, ControlType::kAxis, 1}, 1, -1}};
  EXPECT_EQ(bindings.amount(pedal, 0.81), 0);
  EXPECT_DOUBLE_EQ(bindings.amount(pedal, -0.1), 0.5);
  EXPECT_EQ(bindings.amount(pedal, -1), 1);
}

}  // namespace
}  // namespace switchback::desktop
