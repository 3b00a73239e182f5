#include "client/desktop/tools/physics/friction_card.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "client/desktop/tools/physics/figure_painter.h"
#include "client/desktop/tools/physics/force_figure.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::physics {
namespace {

constexpr float kCardPadding = 7;
constexpr float kLargestCell = (kFrictionCardWidth - 2 * kCardPadding) / 2;
constexpr float kTitleHeight = 18;
constexpr float kTallest = 210;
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

}  // namespace

void draw_friction_card(ImVec2 corner, const VehicleTrace& vehicle, double dt) {
  const std::span<const WheelTelemetry> wheels = vehicle.telemetry.wheels;
  if (wheels.empty()) return;
  const std::vector<Cell> cells = cells_of(wheels);
  const auto rows = static_cast<float>(cells.back().row + 1);
  const float size = std::min(kLargestCell, kTallest / rows);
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
        corner.x + (kFrictionCardWidth + static_cast<float>(cells[i].column) * kLargestCell) / 2,
        top + kCardPadding + (static_cast<float>(cells[i].row) + 0.5F) * size};
    draw_circle(center, reach, reach / largest, wheels[i], dt);
  }
}

}  // namespace switchback::desktop::physics
