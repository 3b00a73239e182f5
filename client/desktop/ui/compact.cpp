#include "client/desktop/ui/compact.h"

#include <algorithm>
#include <cmath>

#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {

CompactStyle::CompactStyle() {
  ImGui::PushFont(font(Font::kSmall));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {8, 4});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {8, 4});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {14, 12});
}

CompactStyle::~CompactStyle() {
  ImGui::PopStyleVar(3);
  ImGui::PopFont();
}

namespace compact {
namespace {

constexpr float kSegmentGap = 2;

// Lays out a rounded frame that takes the pointer. Returns whether it was pressed.
bool frame(std::string_view name, float width, bool lit) {
  ImGui::PushID(name.data(), name.data() + name.size());
  const bool pressed = ImGui::InvisibleButton("", {width, ImGui::GetFrameHeight()});
  ImGui::PopID();
  const ImGuiCol unlit = ImGui::IsItemHovered() ? ImGuiCol_ButtonHovered : ImGuiCol_Button;
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            ImGui::GetColorU32(lit ? ImGuiCol_ButtonActive : unlit),
                                            ImGui::GetStyle().FrameRounding);
  return pressed;
}

float middle_of_item() { return (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2; }

}  // namespace

float column_width(std::size_t columns) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float whole = ImGui::GetWindowWidth() - 2 * style.WindowPadding.x;
  return std::floor((whole + style.ItemSpacing.x) / static_cast<float>(columns)) -
         style.ItemSpacing.x;
}

void write(ImVec2 at, float anchor, ImU32 color, std::string_view text, float scale) {
  want_glyphs(text);
  const ImVec2 size = ImGui::CalcTextSize(text.data(), text.data() + text.size());
  ImGui::GetWindowDrawList()->AddText(ImGui::GetFont(), scale * ImGui::GetFontSize(),
                                      {at.x - anchor * scale * size.x, at.y - scale * size.y / 2},
                                      color, text.data(), text.data() + text.size());
}

bool button(std::string_view name, float width, bool lit) {
  const bool pressed = frame(name, width, lit);
  write({ImGui::GetItemRectMin().x + width / 2, middle_of_item()}, 0.5F, kTextColor, name);
  return pressed;
}

std::size_t segments(std::size_t chosen, std::initializer_list<std::string> names) {
  const float width =
      (ImGui::GetContentRegionAvail().x + kSegmentGap) / static_cast<float>(names.size()) -
      kSegmentGap;
  std::size_t result = chosen;
  for (std::size_t i = 0; const std::string& name : names) {
    if (i > 0) ImGui::SameLine(0, kSegmentGap);
    if (button(name, width, i == chosen)) result = i;
    ++i;
  }
  return result;
}

bool slider(std::string_view name, std::string_view value, float& share, float width) {
  frame(name, width, false);
  const ImVec2 from = ImGui::GetItemRectMin();
  const ImVec2 to = ImGui::GetItemRectMax();
  const float before = share;
  if (ImGui::IsItemActive())
    share = std::clamp((ImGui::GetMousePos().x - from.x) / width, 0.F, 1.F);

  const ImGuiStyle& style = ImGui::GetStyle();
  const float x = from.x + 3 + share * (width - 6);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(from, {x, to.y}, IM_COL32(255, 214, 110, 50), style.FrameRounding,
                     ImDrawFlags_RoundCornersLeft);
  list.AddRectFilled({x - 3, to.y - 3}, {x + 3, to.y}, kAccent, 1);
  write({from.x + style.FramePadding.x, middle_of_item()}, 0, kFaintColor, name);
  write({to.x - style.FramePadding.x, middle_of_item()}, 1, kTextColor, value);
  return share != before;
}

}  // namespace compact
}  // namespace switchback::desktop::ui
