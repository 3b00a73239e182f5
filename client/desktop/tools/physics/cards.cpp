#include "client/desktop/tools/physics/cards.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "client/desktop/tools/physics/figure_painter.h"
#include "client/desktop/tools/physics/trace_figure.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::physics {
namespace {

constexpr float kLegendWidth = 450;
constexpr float kFrictionCardWidth = 122;
// What the dial and the minimap take at the right.
constexpr float kRoomForInstruments = 390;
constexpr float kHintsHeight = 38;

constexpr int kMaxZoom = 4;
constexpr int kColumns = 4;
constexpr float kRowHeight = 19;
constexpr float kLegendPadding = 10;
constexpr float kColumnWidth = (kLegendWidth - 2 * kLegendPadding) / kColumns;
constexpr ImU32 kOffColor = IM_COL32(200, 210, 224, 120);

constexpr std::array<std::string_view, kLayerCount> kLayerNames{
    "physics.suspension", "physics.side",     "physics.drive",           "physics.buoyancy",
    "physics.thrust",     "physics.contacts", "physics.circles",         "physics.shapes",
    "physics.paths",      "physics.probes",   "physics.turning_circles", "physics.posts",
    "physics.sight"};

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

// `y` is its top with a `pivot` of 0, and its bottom with 1. `scale` is in newtons to a meter.
void draw_legend(float y, float pivot, double scale, bool ai_refused, PhysicsSwitches& switches) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {kLegendPadding, kLegendPadding - 2});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 1});
  ui::begin_card("physics legend", {ui::kMargin, y}, {0, pivot}, kLegendWidth);
  ImGui::PushFont(ui::font(ui::Font::kSmall));

  if (scale > 0) draw_scale(scale, switches.zoom);
  int place = 0;
  for (std::size_t i = 0; i < kLayerCount; ++i) {
    const auto layer = static_cast<Layer>(i);
    if (layer == Layer::kPaths) {
      switches.others ^= draw_switch(place++, ui::tr("physics.others"), kOffColor, switches.others);
      if (ai_refused) break;
    }
    if (draw_switch(place++, ui::tr(kLayerNames[i]), layer_color(layer), switches.layers[i]))
      switches.layers.flip(i);
  }
  if (ai_refused) {
    ImGui::SameLine(0, 4);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + 2);
    ui::paragraph(ui::tr("physics.ai_refused"), ui::kFaintColor, ui::Font::kSmall);
  }

  ImGui::PopFont();
  ImGui::End();
  ImGui::PopStyleVar(3);
}

constexpr float kCardPadding = 7;
constexpr float kMaxCellSize = (kFrictionCardWidth - 2 * kCardPadding) / 2;
constexpr float kTitleHeight = 18;
constexpr float kMaxFrictionCardHeight = 210;
// A cell has room for this many times a wheel's even share of the weight. Past that, all shrink.
constexpr double kUsualGrip = 1.3;

struct Cell {
  int row = 0;
  int column = 0;  // -1 is left, 0 the middle and 1 right
};

// Wheels come front to back and left first, so one to the right of the last shares its axle.
std::vector<Cell> cells_of(std::span<const WheelTelemetry> wheels) {
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    const bool completes_pair = i > 0 && cells.back().column == 0 && wheels[i].hard_point.y < 0 &&
                                wheels[i - 1].hard_point.y > 0;
    if (completes_pair) {
      cells.back().column = -1;
      cells.push_back({cells.back().row, 1});
    } else {
      cells.push_back({cells.empty() ? 0 : cells.back().row + 1, 0});
    }
  }
  return cells;
}

// `units` is in pixels to a newton.
void draw_circle(ImVec2 center, float reach, double units, const WheelTelemetry& wheel, double dt) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const auto place = [&](Vec2 newtons) {
    return ImVec2{center.x - static_cast<float>(newtons.y * units),
                  center.y - static_cast<float>(newtons.x * units)};
  };
  list.AddLine({center.x - reach, center.y}, {center.x + reach, center.y}, ui::kTrack);
  list.AddLine({center.x, center.y - reach}, {center.x, center.y + reach}, ui::kTrack);
  if (!wheel.on_ground) return;

  std::array<ImVec2, 32> rim;
  for (std::size_t i = 0; i < rim.size(); ++i) {
    const double angle = -2 * kPi * static_cast<double>(i) / rim.size();
    rim[i] = place({wheel.grip_limit.x * std::cos(angle), wheel.grip_limit.y * std::sin(angle)});
  }
  const ImU32 color =
      layer_color(Layer::kCircles,
                  grip_usage(wheel, dt) < kFullGripUsage ? Emphasis::kPlain : Emphasis::kAlarm);
  constexpr ImU32 kFill = IM_COL32(255, 255, 255, 40);
  list.AddConvexPolyFilled(rim.data(), static_cast<int>(rim.size()), color & kFill);
  list.AddPolyline(rim.data(), static_cast<int>(rim.size()), color, ImDrawFlags_Closed, 1.5F);
  const Vec2 force = tire_force(wheel, dt);
  list.AddLine(center, place({force.x, 0}), layer_color(Layer::kDrive), 2);
  list.AddLine(center, place({0, force.y}), layer_color(Layer::kSide), 2);
  list.AddCircleFilled(place(force), 3, ui::kTextColor);
}

// The friction circle of each wheel, from above with the nose up. `corner` is its bottom left.
void draw_friction_card(ImVec2 corner, const VehicleTrace& vehicle, double dt) {
  const std::span<const WheelTelemetry> wheels = vehicle.telemetry.wheels;
  if (wheels.empty()) return;
  const std::vector<Cell> cells = cells_of(wheels);
  const auto rows = static_cast<float>(cells.back().row + 1);
  const float size = std::min(kMaxCellSize, kMaxFrictionCardHeight / rows);
  const float top = corner.y - 2 * kCardPadding - rows * size;
  ui::draw_panel({corner.x, top - kTitleHeight}, {corner.x + kFrictionCardWidth, corner.y});
  ui::draw_text(ui::Font::kSmall,
                {corner.x + kFrictionCardWidth / 2, top + kCardPadding - kTitleHeight / 2}, 0.5F,
                ui::kFaintColor, ui::tr("physics.circles"));

  double largest =
      kUsualGrip * vehicle.model->body().mass * kGravity / static_cast<double>(wheels.size());
  for (const WheelTelemetry& wheel : wheels) {
    largest = std::max({largest, wheel.grip_limit.x, wheel.grip_limit.y});
  }
  const float reach = size / 2 - 2;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const ImVec2 center{
        corner.x + (kFrictionCardWidth + static_cast<float>(cells[i].column) * kMaxCellSize) / 2,
        top + kCardPadding + (static_cast<float>(cells[i].row) + 0.5F) * size};
    draw_circle(center, reach, reach / largest, wheels[i], dt);
  }
}

}  // namespace

void draw_cards(const VehicleTrace* followed, double dt, double scale, bool ai_refused,
                bool is_top_taken, PhysicsSwitches& switches) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float bottom = screen.y - ui::kMargin;
  draw_legend(is_top_taken ? bottom - kHintsHeight : ui::kMargin, is_top_taken ? 1 : 0, scale,
              ai_refused, switches);
  if (followed != nullptr && switches.shows(Layer::kCircles))
    draw_friction_card({screen.x - kRoomForInstruments - kFrictionCardWidth, bottom}, *followed,
                       dt);
}

}  // namespace switchback::desktop::physics
