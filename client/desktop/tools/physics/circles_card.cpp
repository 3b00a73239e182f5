#include "client/desktop/tools/physics/circles_card.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "client/desktop/tools/physics/force_figure.h"
#include "client/desktop/tools/physics/painting.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/words.h"
#include "common/sim/actor.h"

namespace switchback::desktop::physics {
namespace {

constexpr float kCirclesPadding = 7;
constexpr float kLargestCell = (kCirclesCardWidth - 2 * kCirclesPadding) / 2;
constexpr float kTitleHeight = 18;
constexpr float kTallest = 210;
// A cell has room for this many times a wheel's even share of the weight. Past that, all shrink.
constexpr double kUsualGrip = 1.3;

struct Cell {
  int row = 0;
  int column = 0;  // -1 is left, 0 the middle and 1 right
};

// Wheels come front to back and left first, so one to the right of the last shares its axle.
std::vector<Cell> cells_of(const std::vector<WheelReading>& wheels) {
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    const bool completes_pair = i > 0 && cells.back().column == 0 &&
                                wheels[i].probe.hard_point.y < 0 &&
                                wheels[i - 1].probe.hard_point.y > 0;
    if (completes_pair) {
      cells.back().column = -1;
      cells.push_back({cells.back().row, 1});
    } else {
      cells.push_back({cells.empty() ? 0 : cells.back().row + 1, 0});
    }
  }
  return cells;
}

// `units` is the card's to a newton.
void draw_circle(ImVec2 center, float reach, double units, const WheelReading& wheel) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const auto place = [&](Vec2 force) {
    return ImVec2{center.x - static_cast<float>(force.y * units),
                  center.y - static_cast<float>(force.x * units)};
  };
  list.AddLine({center.x - reach, center.y}, {center.x + reach, center.y}, ui::kTrack);
  list.AddLine({center.x, center.y - reach}, {center.x, center.y + reach}, ui::kTrack);
  if (!wheel.limit) return;

  std::array<ImVec2, 32> rim;
  for (std::size_t i = 0; i < rim.size(); ++i) {
    const double angle = -2 * kPi * static_cast<double>(i) / rim.size();
    rim[i] = place({wheel.limit->x * std::cos(angle), wheel.limit->y * std::sin(angle)});
  }
  const ImU32 ink =
      ink_of(Layer::kCircles, wheel.usage() < kAtTheLimit ? Stress::kPlain : Stress::kAlarm);
  constexpr ImU32 kFill = IM_COL32(255, 255, 255, 40);
  list.AddConvexPolyFilled(rim.data(), static_cast<int>(rim.size()), ink & kFill);
  list.AddPolyline(rim.data(), static_cast<int>(rim.size()), ink, ImDrawFlags_Closed, 1.5F);
  list.AddLine(center, place({wheel.force.x, 0}), ink_of(Layer::kDrive), 2);
  list.AddLine(center, place({0, wheel.force.y}), ink_of(Layer::kSide), 2);
  list.AddCircleFilled(place(wheel.force), 3, ui::kInk);
}

}  // namespace

void draw_circles_card(ImVec2 corner, const Reading& reading) {
  if (reading.wheels.empty()) return;
  const std::vector<Cell> cells = cells_of(reading.wheels);
  const auto rows = static_cast<float>(cells.back().row + 1);
  const float size = std::min(kLargestCell, kTallest / rows);
  const float top = corner.y - 2 * kCirclesPadding - rows * size;
  ui::draw_panel({corner.x, top - kTitleHeight}, {corner.x + kCirclesCardWidth, corner.y});
  ui::draw_text(ui::Font::kSmall,
                {corner.x + kCirclesCardWidth / 2, top + kCirclesPadding - kTitleHeight / 2}, 0.5F,
                ui::kFaintInk, ui::tr("physics.circles"));

  double largest = kUsualGrip * reading.model->vehicle.body().mass * kGravity /
                   static_cast<double>(reading.wheels.size());
  for (const WheelReading& wheel : reading.wheels) {
    if (wheel.limit) largest = std::max({largest, wheel.limit->x, wheel.limit->y});
  }
  const float reach = size / 2 - 2;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const ImVec2 center{
        corner.x + (kCirclesCardWidth + static_cast<float>(cells[i].column) * kLargestCell) / 2,
        top + kCirclesPadding + (static_cast<float>(cells[i].row) + 0.5F) * size};
    draw_circle(center, reach, reach / largest, reading.wheels[i]);
  }
}

}  // namespace switchback::desktop::physics
