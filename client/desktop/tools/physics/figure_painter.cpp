#include "client/desktop/tools/physics/figure_painter.h"

#include <algorithm>
#include <array>

#include "client/desktop/tools/physics/projection.h"
#include "client/desktop/ui/theme.h"

namespace switchback::desktop::physics {
namespace {

constexpr ImU32 kEdge = IM_COL32(10, 14, 24, 150);  // sets a mark off from any ground
constexpr ImU32 kFaintAlpha = 85;
constexpr float kShaft = 3;
constexpr double kHead = 13;
constexpr double kShortestArrow = 3;
constexpr double kDot = 3.2;
constexpr double kDotRange = 15;  // m, past which dots shrink

class Painter {
 public:
  explicit Painter(const View& view) : view_(view) {}

  void line(const Figure::Segment& line) {
    const auto seen = project_line(view_, line.from, line.to);
    if (!seen) return;
    const bool is_thin = line.layer == Layer::kShapes || line.emphasis == Emphasis::kFaint;
    const float width = line.layer == Layer::kPaths || line.layer == Layer::kSight ||
                                line.emphasis == Emphasis::kAlarm
                            ? 2.5F
                            : 1.5F;
    stroke(scaled(seen->from), scaled(seen->to), layer_color(line.layer, line.emphasis),
           is_thin ? 1 : width);
  }

  void arrow(const Figure::Segment& arrow) {
    const auto seen = project_line(view_, arrow.from, arrow.to);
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
    list_.AddTriangle(corners[0], corners[1], corners[2], kEdge, 2);
    stroke(from, neck + head * 0.2, color, kShaft);
    list_.AddTriangleFilled(corners[0], corners[1], corners[2], color);
  }

  void dot(const Figure::Dot& mark) {
    const auto seen = project_line(view_, mark.at, mark.at);
    if (!seen) return;
    const double range = distance(mark.at, view_.eye.origin);
    const auto radius = static_cast<float>(kDot * std::clamp(kDotRange / range, 0.35, 1.0));
    list_.AddCircleFilled(point(scaled(seen->from)), 1.4F * radius, kEdge, 12);
    list_.AddCircleFilled(point(scaled(seen->from)), radius, layer_color(mark.layer, mark.emphasis),
                          12);
    if (mark.label.empty()) return;
    const Vec2 above = scaled(seen->from) - Vec2{0, 12};
    ui::draw_text(ui::Font::kSmall, point(above + Vec2{1, 1}), 0.5F, kEdge, mark.label);
    ui::draw_text(ui::Font::kSmall, point(above), 0.5F, layer_color(mark.layer), mark.label);
  }

 private:
  static ImVec2 point(Vec2 at) { return {static_cast<float>(at.x), static_cast<float>(at.y)}; }
  Vec2 scaled(Vec2 share) const { return {share.x * size_.x, share.y * size_.y}; }
  void stroke(Vec2 from, Vec2 to, ImU32 color, float width) {
    const std::array ends{point(from), point(to)};
    list_.AddPolyline(ends.data(), 2, color, ImDrawFlags_None, width);
  }

  const View& view_;
  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
  ImVec2 size_ = ImGui::GetIO().DisplaySize;
};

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
  const ImU32 color = ui::to_im_color(kColors[static_cast<std::size_t>(layer)]);
  if (emphasis == Emphasis::kPlain) return color;
  return (color & ~IM_COL32_A_MASK) | (kFaintAlpha << IM_COL32_A_SHIFT);
}

void paint_figure(const Figure& figure, const Layers& shown, const View& view) {
  Painter painter(view);
  const auto is_shown = [&](const auto& mark) {
    return shown[static_cast<std::size_t>(mark.layer)];
  };
  for (const Figure::Segment& line : figure.lines) {
    if (is_shown(line)) painter.line(line);
  }
  for (const Figure::Segment& arrow : figure.arrows) {
    if (is_shown(arrow)) painter.arrow(arrow);
  }
  for (const Figure::Dot& mark : figure.dots) {
    if (is_shown(mark)) painter.dot(mark);
  }
}

}  // namespace switchback::desktop::physics
