#include "client/desktop/tools/tuning/curve_editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "client/desktop/ui/theme.h"

namespace switchback::desktop {
namespace {

constexpr float kHeight = 110;
constexpr float kInset = 12;
constexpr float kGrip = 9;  // the radius within which a point can be picked up

double& x_of(FieldNode& point) { return point.children[0].number; }
double& y_of(FieldNode& point) { return point.children[1].number; }

// Maps the curve's values to the screen.
struct CurveAxes {
  Vec2 low;
  Vec2 high;
  ImVec2 corner;  // bottom left
  ImVec2 size;

  ImVec2 place(FieldNode& point) const {
    return {corner.x + size.x * static_cast<float>((x_of(point) - low.x) / (high.x - low.x)),
            corner.y - size.y * static_cast<float>((y_of(point) - low.y) / (high.y - low.y))};
  }
  Vec2 value(ImVec2 at) const {
    return {low.x + (high.x - low.x) * (at.x - corner.x) / size.x,
            low.y + (high.y - low.y) * (corner.y - at.y) / size.y};
  }
};

// The scale holds still during a drag, or the point would run from the pointer.
CurveAxes fit_axes(FieldNode& curve, ImVec2 from, ImVec2 to) {
  Vec2 low;
  Vec2 high;
  for (FieldNode& point : curve.children) {
    low = {std::min(low.x, x_of(point)), std::min(low.y, y_of(point))};
    high = {std::max(high.x, x_of(point)), std::max(high.y, y_of(point))};
  }
  high = {high.x > low.x ? high.x : low.x + 1, high.y > low.y ? high.y : low.y + 1};
  high.y += 0.25 * (high.y - low.y);
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const bool dragging = storage.GetBool(ImGui::GetID("dragging"));
  for (const auto& [name, bound] :
       {std::pair{"left", &low.x}, {"right", &high.x}, {"bottom", &low.y}, {"top", &high.y}}) {
    if (!dragging) storage.SetFloat(ImGui::GetID(name), static_cast<float>(*bound));
    *bound = storage.GetFloat(ImGui::GetID(name));
  }
  return {low,
          high,
          {from.x + kInset, to.y - kInset},
          {to.x - from.x - 2 * kInset, to.y - from.y - 2 * kInset}};
}

void move_point(FieldNode& curve, std::size_t index, Vec2 to) {
  std::vector<FieldNode>& points = curve.children;
  const double x = std::clamp(round_for_saving(to.x), curve.rule.min, curve.rule.max);
  if ((index == 0 || x > x_of(points[index - 1])) &&
      (index + 1 == points.size() || x < x_of(points[index + 1]))) {
    x_of(points[index]) = x;
  }
  y_of(points[index]) = std::clamp(round_for_saving(to.y), curve.rule.min, curve.rule.max);
}

}  // namespace

double round_for_saving(double value) {
  return std::strtod(fmt::format("{:.4g}", value).c_str(), nullptr);
}

bool drag_curve(FieldNode& curve) {
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const ImVec2 to{from.x + ImGui::GetContentRegionAvail().x, from.y + kHeight};
  const CurveAxes axes = fit_axes(curve, from, to);
  ImDrawList& pen = *ImGui::GetWindowDrawList();
  pen.AddRectFilled(from, to, IM_COL32(255, 255, 255, 16), 5);
  pen.PushClipRect(from, to, true);
  bool moved = false;
  bool dragging = false;
  for (std::size_t i = 0; i < curve.children.size(); ++i) {
    const ImVec2 at = axes.place(curve.children[i]);
    if (i > 0) pen.AddLine(axes.place(curve.children[i - 1]), at, ui::kAccent, 2);
    ImGui::SetCursorScreenPos({std::clamp(at.x, from.x + kGrip, to.x - kGrip) - kGrip,
                               std::clamp(at.y, from.y + kGrip, to.y - kGrip) - kGrip});
    ImGui::PushID(static_cast<int>(i));
    ImGui::InvisibleButton("point", {2 * kGrip, 2 * kGrip});
    ImGui::PopID();
    dragging = dragging || ImGui::IsItemActive();
    pen.AddCircleFilled(at, ImGui::IsItemHovered() || ImGui::IsItemActive() ? 6 : 4,
                        ui::kTextColor);
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) {
      move_point(curve, i, axes.value(ImGui::GetMousePos()));
      moved = true;
    }
  }
  pen.PopClipRect();
  ImGui::GetStateStorage()->SetBool(ImGui::GetID("dragging"), dragging);
  ImGui::SetCursorScreenPos(from);
  ImGui::Dummy({to.x - from.x, kHeight});
  return moved;
}

}  // namespace switchback::desktop
