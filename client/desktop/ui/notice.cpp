#include "client/desktop/ui/notice.h"

#include "client/desktop/ui/theme.h"

namespace switchback::desktop::ui {

void draw_notice(const Notice& notice) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {30, 26});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {8, 14});
  begin_card("notice", {screen.x / 2, screen.y * 0.45F}, {0.5F, 0.5F}, 600);
  paragraph(notice.title, kInk, Font::kTitle);
  paragraph(notice.detail);
  if (notice.progress) ImGui::ProgressBar(static_cast<float>(*notice.progress), {-1, 8}, "");
  paragraph(notice.keys, kFaintInk, Font::kSmall);
  ImGui::End();
  ImGui::PopStyleVar(2);
}

}  // namespace switchback::desktop::ui
