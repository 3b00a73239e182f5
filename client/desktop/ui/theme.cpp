#include "client/desktop/ui/theme.h"

#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

float height_of(Font which) { return font(which)->FontSize * ImGui::GetIO().FontGlobalScale; }

}  // namespace

void apply_style() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = kRounding;
  style.FrameRounding = 5;
  style.WindowBorderSize = 0;
  style.WindowPadding = {16, 14};
  style.FramePadding = {10, 6};
  style.ItemSpacing = {8, 6};
  style.GrabRounding = 4;
  style.PopupRounding = 6;
  style.ScrollbarSize = 10;
  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  paint(IM_COL32(255, 255, 255, 30),
        {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Tab});
  paint(IM_COL32(255, 255, 255, 60),
        {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
         ImGuiCol_TabHovered, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
  paint(IM_COL32(255, 214, 110, 90),
        {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TabActive,
         ImGuiCol_TextSelectedBg});
  paint(kPanel, {ImGuiCol_WindowBg});
  paint(kAccent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_NavHighlight});
  paint(IM_COL32(255, 214, 110, 150), {ImGuiCol_SliderGrab});
  paint(IM_COL32(20, 27, 41, 250), {ImGuiCol_PopupBg});
  paint(0, {ImGuiCol_ScrollbarBg});
}

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

ImU32 to_im_color(Color color, int alpha) {
  return IM_COL32(color.red, color.green, color.blue, alpha);
}

std::optional<ImVec2> on_screen(const View& view, const Vec3& point) {
  const std::optional<Vec2> place = view.project(point);
  if (!place) return std::nullopt;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  return ImVec2{static_cast<float>(place->x) * screen.x, static_cast<float>(place->y) * screen.y};
}

ImVec2 text_size(Font which, std::string_view text) {
  want_glyphs(text);
  return font(which)->CalcTextSizeA(height_of(which), FLT_MAX, 0, text.data(),
                                    text.data() + text.size());
}

void draw_text(Font which, ImVec2 at, float anchor, ImU32 color, std::string_view text,
               ImDrawList* list) {
  const ImVec2 size = text_size(which, text);
  list->AddText(font(which), height_of(which), {at.x - anchor * size.x, at.y - size.y / 2}, color,
                text.data(), text.data() + text.size());
}

void draw_panel(ImVec2 from, ImVec2 to) {
  ImGui::GetBackgroundDrawList()->AddRectFilled(from, to, kPanel, kRounding);
}

void draw_label(Font which, ImVec2 at, float anchor, ImU32 color, std::string_view text,
                ImVec2 margin) {
  const float width = text_size(which, text).x;
  const float left = at.x - anchor * width;
  draw_panel({left - margin.x, at.y - margin.y}, {left + width + margin.x, at.y + margin.y});
  draw_text(which, at, anchor, color, text);
}

void begin_card(const char* id, ImVec2 at, ImVec2 pivot, float width) {
  ImGui::SetNextWindowPos(at, ImGuiCond_Always, pivot);
  ImGui::SetNextWindowSize({width, 0});
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing);
}

void paragraph(std::string_view text, ImU32 color, Font which) {
  want_glyphs(text);
  ImGui::PushFont(font(which));
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushTextWrapPos();
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

}  // namespace switchback::desktop::ui
