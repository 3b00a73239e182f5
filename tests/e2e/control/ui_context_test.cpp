// What Dear ImGui is told and what it draws, frame by frame.
#include "client/desktop/ui/ui_context.h"

#include <SDL_events.h>

#include "client/desktop/render/render_thread.h"
#include "client/desktop/tools/tuning/field_editor.h"
#include "client/desktop/ui/theme.h"
#include "common/content/load.h"
#include "common/content/vehicle_fields.h"
#include "tests/control/virtual_device.h"
#include "tests/e2e/control/in_process.h"

namespace switchback::desktop {
namespace {

constexpr Size kSmallWindow{320, 180};  // 640 x 360 units

class UiContextTest : public InProcess {
 protected:
  Window window{kSmallWindow};
  ui::UiContext ui_context{window, Language::kEnglish};
};

TEST_F(UiContextTest, AFieldMissesNothingThatIsTypedWithinOneFrame) {
  std::array<char, 16> text{};
  const auto frames = [&](int count) {
    for (int frame = 0; frame < count; ++frame) {
      ui_context.begin_frame(kSmallWindow);
      if (ImGui::GetFrameCount() == 1) ImGui::SetKeyboardFocusHere();
      ImGui::InputText("field", text.data(), text.size());
      ui::UiContext::end_frame();
    }
  };
  const auto type = [&](char letter) {
    ui_context.handle({.text = {.type = SDL_TEXTINPUT, .text = {letter}}});
  };
  const auto tap = [&](SDL_Scancode key, Uint16 modifiers = 0) {
    SDL_Event down = key_event(key);
    down.key.keysym.mod = modifiers;
    ui_context.handle(down);
    ui_context.handle(key_event(key, false));
  };
  frames(4);
  type('9');
  tap(SDL_SCANCODE_A, KMOD_LCTRL);
  for (const char letter : {'1', '2', '3'}) type(letter);
  tap(SDL_SCANCODE_BACKSPACE);
  tap(SDL_SCANCODE_BACKSPACE);
  type('5');
  tap(SDL_SCANCODE_RETURN);
  frames(14);
  EXPECT_STREQ(text.data(), "15");
  EXPECT_FALSE(ImGui::GetIO().WantTextInput);
}

TEST_F(UiContextTest, AnEngineThatIsUntickedAndTickedAgainIsTheSame) {
  FieldNode fields = vehicle_fields(load_vehicle("sedan"));
  const std::string before = to_toml(fields);
  const auto frame = [&] {
    ui_context.begin_frame(kSmallWindow);
    ui::begin_card("card", {}, {}, 400);
    const bool changed = edit_fields(fields, "torque_rpm_nm", false);
    ImGui::End();
    ui::UiContext::end_frame();
    return changed;
  };
  // The filter leaves the engine's box first in the card, around (26, 24) in units.
  const auto click = [&] {
    bool changed = false;
    ui_context.handle({.motion = {.type = SDL_MOUSEMOTION, .x = 13, .y = 12}});
    for (int settling = 0; settling < 3; ++settling) frame();
    for (const Uint32 type : {SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP}) {
      ui_context.handle({.button = {.type = type, .button = SDL_BUTTON_LEFT, .x = 13, .y = 12}});
      changed = frame();
    }
    return changed;
  };
  EXPECT_TRUE(click());
  EXPECT_TRUE(fields.find("engine")->children.empty());
  EXPECT_TRUE(click());
  EXPECT_EQ(to_toml(fields), before);
}

TEST_F(UiContextTest, TextLooksTheSameAfterAResizeAndAfterNewGlyphs) {
  RenderThread renderer(window, Quality::kLow);
  const std::string file = home.path("frame.png");
  const auto finish = [&] {
    while (!renderer.wait_until_idle(std::chrono::milliseconds(10))) {
    }
  };
  // White on black: English on the left, and this on the right. Returns whether fonts were made.
  const auto draw = [&](Size size, std::string_view chat) {
    finish();
    const bool rebuilt = ui_context.begin_frame(size);
    ImGui::GetBackgroundDrawList()->AddRectFilled({}, {640, 360}, IM_COL32_BLACK);
    ui::draw_text(ui::Font::kTitle, {160, 180}, 0.5F, IM_COL32_WHITE, "Switchback");
    ui::draw_text(ui::Font::kTitle, {480, 180}, 0.5F, IM_COL32_WHITE, chat);
    renderer.draw({{}, kSmallWindow, ui::UiContext::end_frame(), rebuilt, file});
    finish();
    return rebuilt;
  };
  const auto ink = [&](double from) { return mean_color(file, {from, 0.4}, {from + 0.5, 0.6}).x; };
  draw(kSmallWindow, "????");
  const double english = ink(0);
  const double question_marks = ink(0.5);
  ASSERT_GT(english, 1);
  ASSERT_LT(english, 60);

  ASSERT_TRUE(draw({1280, 720}, ""));
  ASSERT_TRUE(draw(kSmallWindow, ""));
  EXPECT_NEAR(ink(0), english, 0.05);
  ASSERT_TRUE(wait_until([&] { return draw(kSmallWindow, "鬱鬱蔥蔥"); }));
  EXPECT_NEAR(ink(0), english, 0.05);
  EXPECT_GT(ink(0.5), 2 * question_marks);
}

}  // namespace
}  // namespace switchback::desktop
