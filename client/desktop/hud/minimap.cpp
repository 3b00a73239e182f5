// A round map of the surroundings, beside the dial. Up is where the camera looks.
#include <algorithm>

#include "client/desktop/hud/hud.h"
#include "client/desktop/hud/instruments.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"
#include "client/visuals/palette.h"

namespace switchback::desktop::ui {
namespace {

constexpr double kRadius = kDialRadius - 4;
constexpr int kHalfCells = MapColors::kSide / 2;
constexpr float kMinScreenWidth = 1000;  // in which it leaves the vehicle in view
constexpr ImU32 kOutline = IM_COL32(14, 20, 32, 255);
constexpr ImU32 kRoad = IM_COL32(240, 236, 222, 255);

struct MapProjection {
  ImVec2 middle;
  Vec2 center;   // in the world
  Vec2 ahead;    // a unit vector
  double range;  // m from the middle to the rim

  // A point beyond `limit` ranges is drawn at that distance.
  ImVec2 operator()(Vec2 at, double limit = 1) const {
    const Vec2 away = at - center;
    const double scale = kRadius / std::max(range, length(away) / limit);
    return {middle.x + static_cast<float>(cross(away, ahead) * scale),
            middle.y - static_cast<float>(dot(away, ahead) * scale)};
  }
};

// A mesh that is fixed to the world, so that it does not shimmer, and squeezed into the circle.
void draw_ground(ImDrawList& list, const MapProjection& map, MapColors& colors) {
  constexpr unsigned kSide = MapColors::kSide;
  const double cell = colors.cell();
  const Vec2 first{std::round(map.center.x / cell) - kHalfCells,
                   std::round(map.center.y / cell) - kHalfCells};
  list.PrimReserve(6 * (kSide - 1) * (kSide - 1), kSide * kSide);
  const unsigned base = list._VtxCurrentIdx;
  for (unsigned row = 0; row < kSide; ++row) {
    for (unsigned column = 0; column < kSide; ++column) {
      const Vec2 place = first + Vec2{1.0 * column, 1.0 * row};
      const Vec3& color = colors.at(static_cast<int>(place.x), static_cast<int>(place.y));
      list.PrimWriteVtx(map(place * cell), ImGui::GetFontTexUvWhitePixel(),
                        ImColor(static_cast<float>(color.x), static_cast<float>(color.y),
                                static_cast<float>(color.z)));
      if (row == 0 || column == 0) continue;
      for (const unsigned back : {0U, 1U, kSide + 1, 0U, kSide + 1, kSide}) {
        list.PrimWriteIdx(static_cast<ImDrawIdx>(base + row * kSide + column - back));
      }
    }
  }
}

// Adds the part of a segment that is on the map to the list's path. Returns whether that includes
// its end.
bool add_clipped_segment(ImDrawList& list, const MapProjection& map, Vec2 from, Vec2 to) {
  const Vec2 way = to - from;
  const double nearest = dot(map.center - from, way) / dot(way, way);
  const double half_chord = std::sqrt(
      (square(map.range) - square(length(from + way * nearest - map.center))) / dot(way, way));
  // With no chord, that is NaN.
  if (!(nearest + half_chord > 0 && nearest - half_chord < 1)) return false;
  if (list._Path.empty()) list.PathLineTo(map(from + way * std::max(0.0, nearest - half_chord)));
  list.PathLineTo(map(from + way * std::min(1.0, nearest + half_chord)));
  return nearest + half_chord >= 1;
}

void draw_routes(ImDrawList& list, const Level& level, const MapProjection& map, ImU32 color,
                 float width) {
  constexpr double kMinSegment = 6;     // m, which is under three units
  constexpr int kMaxVertices = 50'000;  // a draw list's indices have 16 bits
  for (const Route& route : level.routes) {
    if (route.points.empty()) continue;
    Vec2 from = route.points.front();
    const std::size_t last = route.points.size() - (route.closed ? 0 : 1);
    for (std::size_t i = 1; i <= last && list.VtxBuffer.Size + 4 * list._Path.Size < kMaxVertices;
         ++i) {
      const Vec2 to = route.points[i % route.points.size()];
      if (i < last && length(to - from) < kMinSegment) continue;
      if (!add_clipped_segment(list, map, from, to)) list.PathStroke(color, 0, width);
      from = to;
    }
    list.PathStroke(color, 0, width);
  }
}

void draw_dot(ImDrawList& list, ImVec2 at, float radius, ImU32 color) {
  list.AddCircleFilled(at, radius + 1.3F, kOutline, 10);
  list.AddCircleFilled(at, radius, color, 10);
}

void draw_arrow(ImDrawList& list, const MapProjection& map, Vec2 at, double heading, ImU32 color) {
  const Vec2 nose = Vec2{std::cos(heading), std::sin(heading)} * (map.range / kRadius);
  const Vec2 left{-nose.y, nose.x};
  const ImVec2 tip = map(at + nose * 9);
  const ImVec2 notch = map(at - nose * 3);
  const ImVec2 port = map(at - nose * 7 + left * 6.5);
  const ImVec2 starboard = map(at - nose * 7 - left * 6.5);
  list.AddQuad(tip, starboard, notch, port, kOutline, 5);
  list.AddQuadFilled(tip, starboard, notch, port, color);
  list.AddQuad(tip, starboard, notch, port, kTextColor, 1.5F);
}

}  // namespace

void draw_minimap(const HudFrame& frame, bool camera_is_free, MapColors& colors) {
  const auto& [world, values, players, visuals, view] = frame;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  if (screen.x < kMinScreenWidth) return;
  const PosedVehicle* own = camera_is_free ? nullptr : frame.followed();
  // From the left axis, which holds even when the camera looks straight down.
  const double facing = std::atan2(-view.eye.axes.left.x, view.eye.axes.left.y);
  colors.use_level(world.compiled_level());
  const MapProjection map{
      {screen.x - kMargin - 3 * kDialRadius - 12, screen.y - kMargin - kDialRadius},
      (own != nullptr ? own->state.body.position : view.eye.origin).xy(),
      {std::cos(facing), std::sin(facing)},
      colors.range()};
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  draw_ground(list, map, colors);
  draw_routes(list, world.level(), map, IM_COL32(40, 46, 56, 255), 5.5F);
  draw_routes(list, world.level(), map, kRoad, 3);
  list.AddCircle(map.middle, kDialRadius - 2.5F, kOutline, 64, 5);

  const ImVec2 north = map(map.center + Vec2{0, 2 * map.range}, 1.02);
  list.AddCircleFilled(north, 10, kOutline, 20);
  draw_text(Font::kSmall, north, 0.5F, kTextColor, tr("hud.north"));
  for (const PosedVehicle& vehicle : visuals.vehicles()) {
    const Vec2 at = vehicle.state.body.position.xy();
    if (length(at - map.center) < 0.95 * map.range) list.AddCircleFilled(map(at), 2, kOutline, 6);
  }
  for (const PlayerView& player : players) {
    const PosedVehicle* vehicle = visuals.find(player.vehicle);
    if (vehicle == nullptr || vehicle == own) continue;
    const Vec2 at = vehicle->state.body.position.xy();
    draw_dot(list, map(at), length(at - map.center) < map.range ? 3.8F : 2.6F,
             to_im_color(vehicle->paint));
  }
  for (const hud::Marker& marker : values.all<hud::Marker>()) {
    const ImVec2 at = map(frame.position_of(marker));
    list.AddCircleFilled(at, 8, kOutline, 4);
    list.AddCircleFilled(at, 6, to_im_color(widget_color(marker.color)), 4);
  }
  draw_arrow(list, map, map.center, own != nullptr ? heading(own->state.body.orientation) : facing,
             own != nullptr ? to_im_color(own->paint) : kAccent);
}

}  // namespace switchback::desktop::ui
