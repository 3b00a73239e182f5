#include "client/desktop/hud/threat_hud.h"

#include <cmath>

namespace switchback::desktop::ui {
namespace {

constexpr ImU32 kThreatEdge = IM_COL32(10, 14, 24, 170);
constexpr float kThreatRing = 175;
constexpr float kWidestArc = 0.3F;  // radians to each side

void draw_threat_arc(ImDrawList& list, float angle, float share, ImU32 color) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 middle{screen.x / 2, screen.y / 2};
  const auto arc = [&](float half, ImU32 color, float width) {
    list.PathArcTo(middle, kThreatRing, angle - half, angle + half, 16);
    list.PathStroke(color, 0, width);
  };
  const auto at = [&](float turn, float radius) {
    return ImVec2{middle.x + radius * std::cos(angle + turn),
                  middle.y + radius * std::sin(angle + turn)};
  };
  arc(kWidestArc + 0.012F, kThreatEdge, 11);
  arc(kWidestArc * (0.1F + 0.9F * share), color, 7);
  list.AddTriangleFilled(at(-0.05F, kThreatRing + 7), at(0, kThreatRing + 21),
                         at(0.05F, kThreatRing + 7), color);
}

void draw_threat_gauge(ImDrawList& list, ImVec2 at, float share, ImU32 color) {
  constexpr auto kTop = static_cast<float>(-kPi / 2);
  list.AddCircleFilled(at, 11, kThreatEdge, 20);
  list.AddCircleFilled(at, 3.5F, color, 12);
  list.PathArcTo(at, 8, kTop, kTop - 4 * kTop * share, 20);
  list.PathStroke(color, 0, 3);
}

}  // namespace

ImU32 threat_ink(Alertness alertness) {
  if (alertness == Alertness::kAware) return IM_COL32(255, 120, 20, 255);
  return alertness == Alertness::kDistracted ? IM_COL32(255, 230, 40, 255) : kTextColor;
}

void draw_threats(const View& view, const VehicleVisuals& visuals,
                  std::span<const PatrolStatus> patrols, Vec2 from) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const Vec2 left = view.eye.axes.left.xy();
  for (const PatrolStatus& patrol : patrols) {
    const PosedVehicle* vehicle = visuals.find(patrol.vehicle);
    if (vehicle == nullptr || patrol.alertness == Alertness::kCalm) continue;
    const Vec3& at = vehicle->state.body.position;
    const Vec2 way = at.xy() - from;
    const float share = static_cast<float>(patrol.suspicion) / 100;
    const ImU32 color = threat_ink(patrol.alertness);
    // Up on the screen is ahead.
    draw_threat_arc(list, static_cast<float>(std::atan2(-cross(way, left), -dot(way, left))), share,
                    color);
    if (const std::optional<Vec2> place = view.project(at + kUp * 2)) {
      draw_threat_gauge(
          list,
          {static_cast<float>(place->x) * screen.x, static_cast<float>(place->y) * screen.y - 38},
          share, color);
    }
  }
}

}  // namespace switchback::desktop::ui
