// The widgets that point to places in the world.
#include <algorithm>
#include <cmath>

#include "client/desktop/hud/hud.h"
#include "client/desktop/ui/theme.h"

namespace switchback::desktop::ui {
namespace {

constexpr ImU32 kGaugeEdge = IM_COL32(10, 14, 24, 170);

void draw_marker(const HudFrame& frame, const hud::Marker& marker) {
  constexpr double kHeight = 4;  // m over the ground
  const Vec2 at = frame.position_of(marker);
  const double range = length(at - frame.viewer_position());
  const PosedVehicle* own = frame.followed();
  const bool is_aboard = own != nullptr && marker.vehicle != kNoVehicle &&
                         (own->state.id == marker.vehicle || own->state.holds(marker.vehicle));
  if (is_aboard || range < marker.radius) return;

  const Vec3 point{at.x, at.y, frame.world.ground_height(at).value_or(0) + kHeight};
  std::optional<Vec2> place = frame.view.project(point);
  if (!marker.is_goal && (!place || place->x < 0 || place->x > 1)) return;
  if (!place) place = {frame.view.eye.to_local(point).y > 0 ? 0.0 : 1.0, 0.45};
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const std::string label = frame.values.text(marker.text, range);
  const float half = text_size(Font::kSmall, label).x / 2 + 9;
  const float x = std::max(
      std::min(static_cast<float>(place->x) * screen.x, screen.x - kMargin - half), kMargin + half);
  const float y =
      static_cast<float>(marker.is_goal ? std::clamp(place->y, 0.3, 0.6) : place->y) * screen.y;
  const ImU32 color = to_im_color(widget_color(marker.color));
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddCircleFilled({x, y}, 10, kPanel, 4);
  list.AddCircleFilled({x, y}, 7, color, 4);
  if (!label.empty()) draw_label(Font::kSmall, {x, y - 22}, 0.5F, color, label, {9, 10});
}

void draw_gauge_arc(ImDrawList& list, float angle, float share, ImU32 color) {
  constexpr float kRing = 175;
  constexpr float kWidestArc = 0.3F;  // radians to each side
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 middle{screen.x / 2, screen.y / 2};
  const auto arc = [&](float half, ImU32 stroke, float width) {
    list.PathArcTo(middle, kRing, angle - half, angle + half, 16);
    list.PathStroke(stroke, 0, width);
  };
  const auto at = [&](float turn, float radius) {
    return ImVec2{middle.x + radius * std::cos(angle + turn),
                  middle.y + radius * std::sin(angle + turn)};
  };
  arc(kWidestArc + 0.012F, kGaugeEdge, 11);
  arc(kWidestArc * (0.1F + 0.9F * share), color, 7);
  list.AddTriangleFilled(at(-0.05F, kRing + 7), at(0, kRing + 21), at(0.05F, kRing + 7), color);
}

void draw_gauge(const HudFrame& frame, const hud::Gauge& gauge) {
  const PosedVehicle* vehicle = frame.visuals.find(gauge.vehicle);
  if (vehicle == nullptr) return;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const Vec3& position = vehicle->state.body.position;
  const Vec2 way = position.xy() - frame.viewer_position();
  const Vec2 left = frame.view.eye.axes.left.xy();
  const float share = static_cast<float>(gauge.percent) / 100;
  const ImU32 color = to_im_color(widget_color(gauge.color));
  // Up on the screen is ahead.
  if (vehicle != frame.followed())
    draw_gauge_arc(list, static_cast<float>(std::atan2(-cross(way, left), -dot(way, left))), share,
                   color);
  const std::optional<ImVec2> roof = on_screen(frame.view, position + kUp * 2);
  if (!roof) return;
  constexpr auto kTop = static_cast<float>(-kPi / 2);
  const ImVec2 at{roof->x, roof->y - 38};
  list.AddCircleFilled(at, 11, kGaugeEdge, 20);
  list.AddCircleFilled(at, 3.5F, color, 12);
  list.PathArcTo(at, 8, kTop, kTop - 4 * kTop * share, 20);
  list.PathStroke(color, 0, 3);
}

}  // namespace

void draw_markers(const HudFrame& frame) {
  for (const hud::Marker& marker : frame.values.all<hud::Marker>()) draw_marker(frame, marker);
  for (const hud::Gauge& gauge : frame.values.all<hud::Gauge>()) draw_gauge(frame, gauge);
}

}  // namespace switchback::desktop::ui
