#include "client/desktop/tools/tuning/basic_page.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "client/desktop/hud/instruments.h"
#include "client/desktop/tools/tuning/basic_settings.h"
#include "client/desktop/ui/compact.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop {
namespace {

constexpr float kFigureRowHeight = 16;
constexpr float kFigureColumnWidth = 58;
constexpr ImU32 kStaleColor = IM_COL32(200, 210, 224, 110);

struct FigureRow {
  Measurement Measurements::* member;
  std::string_view label;
  int decimals;
};

constexpr auto kFigureRows = std::to_array<FigureRow>({
    {&Measurements::zero_to_100_kmh, "tuning.figure.acceleration", 2},
    {&Measurements::top_speed, "tuning.figure.top_speed", 0},
    {&Measurements::braking_distance, "tuning.figure.braking", 1},
    {&Measurements::skidpad, "tuning.figure.skidpad", 2},
    {&Measurements::understeer_gradient, "tuning.figure.understeer", 2},
    {&Measurements::ride_frequency, "tuning.figure.ride", 2},
});

std::string setting_text(const BasicSetting& setting, double value, double factor) {
  std::string percent = fmt::format("{:.0f}%", 100 * factor);
  if (setting.unit.empty()) return percent;
  const double shown = value / setting.per_unit;
  return fmt::format("{:.{}f}{}{}  ·  {}", shown, shown < 10 ? 2 : 0,
                     setting.unit == "°" ? "" : " ", setting.unit, percent);
}

// In whole percent, and with a detent at the original.
double factor_at(const BasicSetting& setting, float share) {
  constexpr double kDetent = 0.012;
  if (std::abs(share - 0.5) < kDetent) return 1;
  return std::round(100 * std::pow(setting.most, 2.0 * share - 1)) / 100;
}

std::optional<double> figure_of(const RoadTest& test, const FigureRow& row) {
  return test.figures() ? (*test.figures().*row.member).value : std::nullopt;
}

// Returns the middle of its right end.
ImVec2 figure_line(std::string_view label) {
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, kFigureRowHeight});
  const float y = ImGui::GetItemRectMin().y + kFigureRowHeight / 2;
  ui::compact::write({ImGui::GetItemRectMin().x, y}, 0, ui::kFaintColor, label);
  return {ImGui::GetItemRectMax().x, y};
}

}  // namespace

bool edit_basic_settings(FieldNode& fields, FieldNode& original, bool read_only) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {8, 2});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {8, 2});
  ImGui::BeginDisabled(read_only);
  bool changed = false;
  for (const BasicSetting& setting : basic_settings()) {
    const std::optional<double> value = value_of(setting, fields);
    const std::optional<double> first = value_of(setting, original);
    if (!value || !first) continue;
    const double factor = *value / *first;
    auto share = static_cast<float>(saturate(0.5 + std::log(factor) / std::log(setting.most) / 2));
    if (!ui::compact::slider(ui::tr(setting.label), setting_text(setting, *value, factor), share,
                             ImGui::GetContentRegionAvail().x))
      continue;
    const double change = factor_at(setting, share) / factor;
    if (std::abs(change - 1) < 1e-6) continue;
    scale(setting, fields, change);
    changed = true;
  }
  ImGui::EndDisabled();
  ImGui::PopStyleVar(2);
  return changed;
}

void draw_road_tests(const RoadTest& before, const RoadTest& after, bool mph) {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  ImGui::Dummy({0, 4});
  bool has_heading = false;
  for (const FigureRow& row : kFigureRows) {
    if (!figure_of(before, row) && !figure_of(after, row)) continue;
    if (!std::exchange(has_heading, true)) {
      const ImVec2 end = figure_line(ui::tr("tuning.figure.title"));
      ui::compact::write({end.x - kFigureColumnWidth, end.y}, 1, ui::kFaintColor,
                         ui::tr("tuning.figure.before"));
      ui::compact::write(end, 1, ui::kFaintColor, ui::tr("tuning.figure.after"));
    }
    const bool is_speed = row.member == &Measurements::top_speed;
    const double per_unit = is_speed ? (mph ? ui::kMetersPerMile : 1000) / 3600 : 1;
    const auto text_of = [&](const RoadTest& test) {
      const std::optional<double> figure = figure_of(test, row);
      return figure ? fmt::format("{:.{}f}", *figure / per_unit, row.decimals) : "–";
    };
    const ImVec2 end =
        figure_line(ui::tr(row.label, ui::tr(mph ? "rig.mph" : "hud.dial.speed_unit")));
    ui::compact::write({end.x - kFigureColumnWidth, end.y}, 1,
                       before.busy() ? kStaleColor : ui::kTextColor, text_of(before));
    const ImU32 color = text_of(after) == text_of(before) ? ui::kTextColor : ui::kAccent;
    ui::compact::write(end, 1, after.busy() ? kStaleColor : color, text_of(after));
  }
  if (!has_heading)
    figure_line(ui::tr(before.busy() ? "tuning.figure.measuring" : "tuning.figure.none"));
  ImGui::PopStyleVar();
}

}  // namespace switchback::desktop
