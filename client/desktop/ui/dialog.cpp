#include "client/desktop/ui/dialog.h"

#include <cmath>

namespace switchback::desktop::ui {

ImVec2 begin_dialog(const char* id, ImVec2 size, std::string_view title) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 corner{std::floor((screen.x - size.x) / 2), std::floor((screen.y - size.y) / 2)};
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::SetNextWindowBgAlpha(0.95F);
  ImGui::Begin(
      id, nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
  dialog_text(Font::kTitle, {corner.x + kDialogPadding, corner.y + 38}, 0, kTextColor, title);
  return corner;
}

void dialog_text(Font which, ImVec2 at, float anchor, ImU32 color, std::string_view text) {
  draw_text(which, at, anchor, color, text, ImGui::GetWindowDrawList());
}

bool dialog_button(int id, ImVec2 at, ImVec2 size, std::string_view text, bool focused,
                   Font which) {
  const ImVec2 end{at.x + size.x, at.y + size.y};
  ImGui::SetCursorScreenPos(at);
  ImGui::PushID(id);
  const bool clicked = ImGui::Button("", size);
  ImGui::PopID();
  if (focused) ImGui::GetWindowDrawList()->AddRect(at, end, kAccent, 5, 0, 2);
  dialog_text(which, {at.x + size.x / 2, at.y + size.y / 2}, 0.5F, kTextColor, text);
  return clicked;
}

bool presses(const SDL_Event& event, SDL_Keycode key, int button, bool repeats) {
  if (event.type == SDL_CONTROLLERBUTTONDOWN) return event.cbutton.button == button;
  return event.type == SDL_KEYDOWN && event.key.keysym.sym == key &&
         (repeats || event.key.repeat == 0);
}

}  // namespace switchback::desktop::ui
