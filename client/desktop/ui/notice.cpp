#include "client/desktop/ui/notice.h"

#include <algorithm>
#include <cmath>

#include "client/desktop/ui/dialog.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

// Filled between two shares of its width.
void draw_bar(double from, double to) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, 6};
  const auto fill = [&](double left, double right, ImU32 color) {
    const auto x = [&](double share) {
      return at.x + size.x * static_cast<float>(saturate(share));
    };
    ImGui::GetWindowDrawList()->AddRectFilled({x(left), at.y}, {x(right), at.y + size.y}, color, 3);
  };
  fill(0, 1, kTrack);
  fill(from, to, kAccent);
  ImGui::Dummy(size);
}

std::string keys_of(Answer answer) {
  if (answer == Answer::kRetry) return tr("notice.keys.retry");
  return answer == Answer::kTrustKey ? tr("notice.keys.trust") : tr("notice.keys.leave");
}

bool draw_button(const Notice::Button& button) {
  ImGui::BeginGroup();
  const float width = std::max(150.0F, text_size(Font::kBody, button.label).x + 36);
  const bool clicked = ImGui::Button(button.label.c_str(), {width, 40});
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - 8);
  paragraph(keys_of(button.answer), kFaintColor, Font::kSmall);
  ImGui::EndGroup();
  return clicked;
}

}  // namespace

std::optional<Answer> draw_notice(const Notice& notice) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {30, 26});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {12, 14});
  ImGui::SetNextWindowBgAlpha(0.92F);
  begin_card("notice", {screen.x / 2, screen.y * 0.45F}, {0.5F, 0.5F}, 620);
  paragraph(notice.title, kTextColor, Font::kTitle);
  paragraph(notice.detail);
  if (notice.progress) draw_bar(0, *notice.progress);
  if (notice.waiting) {
    const double head = std::fmod(0.8 * ImGui::GetTime(), 1.25);
    draw_bar(head - 0.25, head);
  }
  if (!notice.small_print.empty()) paragraph(notice.small_print, kFaintColor, Font::kSmall);
  std::optional<Answer> answer;
  for (const Notice::Button& button : notice.buttons) {
    if (&button != &notice.buttons.front()) ImGui::SameLine();
    if (draw_button(button)) answer = button.answer;
  }
  ImGui::End();
  ImGui::PopStyleVar(2);
  return answer;
}

std::optional<Answer> answer_of(const SDL_Event& event) {
  for (const SDL_Keycode enter : {SDLK_RETURN, SDLK_KP_ENTER}) {
    if (presses(event, enter, SDL_CONTROLLER_BUTTON_A)) return Answer::kRetry;
  }
  if (presses(event, SDLK_y, SDL_CONTROLLER_BUTTON_Y)) return Answer::kTrustKey;
  if (presses(event, SDLK_ESCAPE, SDL_CONTROLLER_BUTTON_B)) return Answer::kLeave;
  return std::nullopt;
}

}  // namespace switchback::desktop::ui
