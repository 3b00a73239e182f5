#include "client/desktop/tools/physics/legend.h"

#include <algorithm>
#include <array>

#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::physics {
namespace {

constexpr int kMaxZoom = 4;
constexpr int kColumns = 4;
constexpr float kRowHeight = 19;
constexpr float kLegendPadding = 10;
constexpr float kColumnWidth = (kLegendWidth - 2 * kLegendPadding) / kColumns;
constexpr ImU32 kOffColor = IM_COL32(200, 210, 224, 120);

std::array<std::string, kLayerCount> layer_names() {
  return {ui::tr("physics.suspension"),
          ui::tr("physics.side"),
          ui::tr("physics.drive"),
          ui::tr("physics.buoyancy"),
          ui::tr("physics.thrust"),
          ui::tr("physics.contacts"),
          ui::tr("physics.circles"),
          ui::tr("physics.shapes"),
          ui::tr("physics.paths"),
          ui::tr("physics.probes"),
          ui::tr("physics.turning_circles"),
          ui::tr("physics.posts"),
          ui::tr("physics.sight")};
}

// A swatch, which is hollow when off, and a name. Returns whether it was clicked.
bool draw_switch(int place, const std::string& name, ImU32 color, bool is_on) {
  if (place % kColumns != 0) ImGui::SameLine();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::PushID(place);
  const bool clicked = ImGui::InvisibleButton("switch", {kColumnWidth, kRowHeight});
  ImGui::PopID();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (ImGui::IsItemHovered()) list.AddRectFilled(at, ImGui::GetItemRectMax(), ui::kTrack, 4);
  const ImVec2 swatch{at.x + 8, at.y + kRowHeight / 2};
  if (is_on) list.AddCircleFilled(swatch, 4.5F, color);
  if (!is_on) list.AddCircle(swatch, 4, color);
  list.AddText({at.x + 17, swatch.y - ImGui::GetFontSize() / 2}, is_on ? ui::kTextColor : kOffColor,
               name.c_str());
  return clicked;
}

void draw_scale(double scale, int& zoom) {
  ImGui::AlignTextToFramePadding();
  const std::string text =
      scale < 1000 ? ui::tr("physics.scale_n", scale) : ui::tr("physics.scale_kn", scale / 1000);
  ImGui::SetCursorPosX(kLegendPadding + 3);
  ui::paragraph(text, ui::kAccent, ui::Font::kSmall);
  const ImVec2 button{26, kRowHeight - 2};
  ImGui::SameLine(kLegendWidth - kLegendPadding - 2 * button.x - 4);
  if (ImGui::Button("–", button)) zoom = std::max(zoom - 1, -kMaxZoom);
  ImGui::SameLine(0, 4);
  if (ImGui::Button("+", button)) zoom = std::min(zoom + 1, kMaxZoom);
}

}  // namespace

std::optional<float> draw_legend(ImVec2 corner, double scale, bool ai_refused,
                                 PhysicsSwitches& switches) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {kLegendPadding, kLegendPadding - 2});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 1});
  ui::begin_card("physics legend", corner, {0, 1}, kLegendWidth);
  ImGui::PushFont(ui::font(ui::Font::kSmall));

  if (scale > 0) draw_scale(scale, switches.zoom);
  const auto names = layer_names();
  int place = 0;
  for (std::size_t i = 0; i < kLayerCount; ++i) {
    const auto layer = static_cast<Layer>(i);
    if (layer == Layer::kPaths) {
      switches.others ^= draw_switch(place++, ui::tr("physics.others"), kOffColor, switches.others);
      if (ai_refused) break;
    }
    if (draw_switch(place++, names[i], layer_color(layer), switches.layers[i]))
      switches.layers.flip(i);
  }
  if (ai_refused) {
    ImGui::SameLine(0, 4);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + 2);
    ui::paragraph(ui::tr("physics.ai_refused"), ui::kFaintColor, ui::Font::kSmall);
  }

  std::optional<float> top;
  if (!ImGui::IsWindowAppearing()) top = ImGui::GetWindowPos().y;
  ImGui::PopFont();
  ImGui::End();
  ImGui::PopStyleVar(3);
  return top;
}

}  // namespace switchback::desktop::physics
