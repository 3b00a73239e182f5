#include "client/desktop/tools/physics/figure_painter.h"

#include <algorithm>
#include <array>

#include "client/desktop/ui/theme.h"
#include "common/core/ids.h"

namespace switchback::desktop::physics {
namespace {

constexpr ImU32 kEdge = IM_COL32(10, 14, 24, 150);  // an outline, for contrast with any ground
constexpr int kFaintAlpha = 85;
constexpr float kShaft = 3;
constexpr double kHead = 13;
constexpr double kShortestArrow = 3;
constexpr double kDot = 3.2;
constexpr double kDotRange = 15;  // m, past which dots shrink

ImDrawList& canvas() { return *ImGui::GetBackgroundDrawList(); }
ImVec2 point(Vec2 at) { return {static_cast<float>(at.x), static_cast<float>(at.y)}; }

Vec2 scaled(Vec2 share) {
  return {share.x * ImGui::GetIO().DisplaySize.x, share.y * ImGui::GetIO().DisplaySize.y};
}

void stroke(Vec2 from, Vec2 to, ImU32 color, float width) {
  const std::array ends{point(from), point(to)};
  canvas().AddPolyline(ends.data(), 2, color, ImDrawFlags_None, width);
}

void paint_line(const View& view, const Figure::Segment& line) {
  const auto seen = project_line(view, line.from, line.to);
  if (!seen) return;
  const bool is_thin = line.layer == Layer::kShapes || line.emphasis == Emphasis::kFaint;
  const bool is_thick = line.layer == Layer::kPaths || line.layer == Layer::kSight ||
                        line.emphasis == Emphasis::kAlarm;
  const float width = is_thin ? 1 : is_thick ? 2.5F : 1.5F;
  stroke(scaled(seen->from), scaled(seen->to), layer_color(line.layer, line.emphasis), width);
}

void paint_arrow(const View& view, const Figure::Segment& arrow) {
  const auto seen = project_line(view, arrow.from, arrow.to);
  if (!seen) return;
  const Vec2 from = scaled(seen->from);
  const Vec2 tip = scaled(seen->to);
  const double span = length(tip - from);
  if (span < kShortestArrow) return;
  const Vec2 head = (tip - from) * (seen->reaches_end ? std::min(kHead / span, 0.6) : 0);
  const Vec2 neck = tip - head;
  const Vec2 barb = Vec2{-head.y, head.x} * 0.42;
  const std::array corners{point(tip), point(neck + barb), point(neck - barb)};
  const ImU32 color = layer_color(arrow.layer, arrow.emphasis);
  stroke(from, neck, kEdge, kShaft + 2);
  canvas().AddTriangle(corners[0], corners[1], corners[2], kEdge, 2);
  stroke(from, neck + head * 0.2, color, kShaft);
  canvas().AddTriangleFilled(corners[0], corners[1], corners[2], color);
}

void paint_dot(const View& view, const Figure::Dot& mark) {
  const auto seen = project_line(view, mark.at, mark.at);
  if (!seen) return;
  const double range = distance(mark.at, view.eye.origin);
  const auto radius = static_cast<float>(kDot * std::clamp(kDotRange / range, 0.35, 1.0));
  canvas().AddCircleFilled(point(scaled(seen->from)), 1.4F * radius, kEdge, 12);
  canvas().AddCircleFilled(point(scaled(seen->from)), radius,
                           layer_color(mark.layer, mark.emphasis), 12);
  if (mark.label.empty()) return;
  const Vec2 above = scaled(seen->from) - Vec2{0, 12};
  ui::draw_text(ui::Font::kSmall, point(above + Vec2{1, 1}), 0.5F, kEdge, mark.label);
  ui::draw_text(ui::Font::kSmall, point(above), 0.5F, layer_color(mark.layer), mark.label);
}

}  // namespace

ImU32 layer_color(Layer layer, Emphasis emphasis) {
  constexpr std::array<Color, kLayerCount> kColors{{{120, 255, 130},
                                                    {255, 110, 220},
                                                    {255, 190, 50},
                                                    {110, 235, 255},
                                                    {190, 160, 255},
                                                    {255, 245, 170},
                                                    {170, 215, 255},
                                                    {255, 255, 255},
                                                    {60, 225, 215},
                                                    {235, 255, 90},
                                                    {130, 160, 255},
                                                    {255, 225, 245},
                                                    {255, 150, 70}}};
  if (emphasis == Emphasis::kAlarm) return ui::kAlarm;
  return ui::to_im_color(kColors[number_of(layer)],
                         emphasis == Emphasis::kFaint ? kFaintAlpha : 255);
}

void paint_figure(const Figure& figure, const Layers& shown, const View& view) {
  for (const Figure::Segment& line : figure.lines) {
    if (shown[number_of(line.layer)]) paint_line(view, line);
  }
  for (const Figure::Segment& arrow : figure.arrows) {
    if (shown[number_of(arrow.layer)]) paint_arrow(view, arrow);
  }
  for (const Figure::Dot& mark : figure.dots) {
    if (shown[number_of(mark.layer)]) paint_dot(view, mark);
  }
}

std::optional<ProjectedLine> project_line(const View& view, const Vec3& from, const Vec3& to) {
  if (!is_finite(from) || !is_finite(to)) return std::nullopt;
  const Vec2 half = view.half_extent();
  // How far inside the near plane and each side a point is. The first has a margin for rounding.
  const auto depths = [&](const Vec3& position) {
    const Vec3 at = view.eye.to_local(position);
    return std::array{at.x - 1.001 * View::kNear, half.x * at.x - at.y, half.x * at.x + at.y,
                      half.y * at.x - at.z, half.y * at.x + at.z};
  };
  const auto first = depths(from);
  const auto last = depths(to);
  double enters = 0;
  double leaves = 1;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] < 0 && last[i] < 0) return std::nullopt;
    if (first[i] < 0) enters = std::max(enters, first[i] / (first[i] - last[i]));
    if (last[i] < 0) leaves = std::min(leaves, first[i] / (first[i] - last[i]));
  }
  const std::optional<Vec2> start = view.project(mix(from, to, enters));
  const std::optional<Vec2> end = view.project(mix(from, to, leaves));
  if (enters > leaves || !start || !end) return std::nullopt;
  return ProjectedLine{*start, *end, leaves == 1};
}

}  // namespace switchback::desktop::physics
