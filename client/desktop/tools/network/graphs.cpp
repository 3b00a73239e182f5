#include "client/desktop/tools/network/graphs.h"

#include "client/desktop/scene/palette.h"
#include "client/desktop/tools/network/plot.h"
#include "client/desktop/tools/network/units.h"
#include "client/desktop/ui/compact.h"
#include "client/desktop/ui/words.h"

namespace switchback::desktop::network {
namespace {

using Readings = std::deque<Reading>;

constexpr Axis kErrorAxis{0.001, 30, true};  // m
constexpr float kErrorHeight = 122;
constexpr float kSmallHeight = 60;
constexpr double kAveraged = 1;  // s, for the figure over a graph
constexpr ImU32 kLineInk = IM_COL32(150, 232, 160, 255);
constexpr ImU32 kScaleInk = IM_COL32(200, 210, 224, 220);

ImU32 band_ink(Band band, int opacity = 255) {
  const Color color = band_color(band);
  return IM_COL32(color.red, color.green, color.blue, opacity);
}

// The value under the pointer, or else the mean of the last second, which is steady enough to read.
std::optional<double> figure(const Plot& plot, const Readings& readings, const Series& series) {
  if (plot.pointed() != nullptr) return series(*plot.pointed());
  double sum = 0;
  int count = 0;
  for (const Reading& reading : readings) {
    const std::optional<double> value = series(reading);
    if (!value || reading.time <= readings.back().time - kAveraged) continue;
    sum += *value;
    ++count;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

std::string text_of(const std::optional<double>& value, Unit unit) {
  return value ? with_unit(*value, unit) : ui::tr("network.none");
}

void draw_error(const Readings& readings) {
  const Plot plot(readings, kErrorAxis, {ui::compact::column_width(1), kErrorHeight});
  const Series edge = [](const Reading&) { return std::nullopt; };
  plot.shade(edge, &Reading::ignore_gap, band_ink(Band::kIgnore, 44));
  plot.shade(&Reading::ignore_gap, &Reading::teleport_gap, band_ink(Band::kBlend, 20));
  plot.shade(&Reading::teleport_gap, edge, band_ink(Band::kTeleport, 44));
  plot.bars(&Reading::error, [](const Reading& each) { return band_ink(each.band, 215); });
  plot.line(&Reading::ignore_gap, band_ink(Band::kIgnore), 1);
  plot.line(&Reading::teleport_gap, band_ink(Band::kTeleport), 1);
  plot.line(&Reading::near_error, ui::kInk, 1.2F);
  const Reading& last = readings.back();
  plot.label(last.teleport_gap, with_unit(last.teleport_gap, Unit::kLength),
             band_ink(Band::kTeleport));
  plot.label(last.ignore_gap, with_unit(last.ignore_gap, Unit::kLength), band_ink(Band::kIgnore));
  plot.heading(
      ui::tr("network.error"),
      ui::tr("network.errors", text_of(figure(plot, readings, &Reading::error), Unit::kLength),
             text_of(figure(plot, readings, &Reading::near_error), Unit::kLength)));
}

void draw_counts(const History& history) {
  const float width = ui::compact::column_width(3);
  for (const auto& [band, name] : {std::pair{Band::kIgnore, ui::tr("network.ignored")},
                                   {Band::kBlend, ui::tr("network.blended")},
                                   {Band::kTeleport, ui::tr("network.teleported")}}) {
    if (band != Band::kIgnore) ImGui::SameLine();
    ImGui::Dummy({width, 14});
    const ImVec2 at{ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + 7};
    ImGui::GetWindowDrawList()->AddCircleFilled({at.x + 4, at.y}, 4, band_ink(band));
    ui::compact::write({at.x + 13, at.y}, 0, band_ink(band),
                       fmt::format("{}  {}", name, history.count(band)));
  }
}

void label_top(const Plot& plot, const Axis& axis) {
  plot.label(axis.high, fmt::format("{:.0f}", axis.high), kScaleInk);
}

void draw_line(const Readings& readings, std::string_view name, const Series& series, Unit unit,
               double least_high) {
  const Axis axis = fitted_axis(readings, series, least_high);
  const Plot plot(readings, axis, {ui::compact::column_width(3), kSmallHeight});
  if (axis.low < 0) plot.rule(0, ui::kAlarm);
  plot.line(series, kLineInk, 1.2F);
  label_top(plot, axis);
  plot.heading(name, text_of(figure(plot, readings, series), unit));
}

void draw_bandwidth(const Readings& readings) {
  const Axis axis = fitted_axis(
      readings, [](const Reading& each) { return std::max(each.kbits_down, each.kbits_up); }, 50);
  const Plot plot(readings, axis, {ui::compact::column_width(2), kSmallHeight});
  plot.line(&Reading::kbits_up, ui::kFaintInk, 1);
  plot.line(&Reading::kbits_down, kLineInk);
  label_top(plot, axis);
  const Reading& shown = plot.pointed() != nullptr ? *plot.pointed() : readings.back();
  plot.heading(ui::tr("network.bandwidth"),
               ui::tr("network.down_up", shown.kbits_down, shown.kbits_up));
}

void draw_replay_cost(const Readings& readings) {
  const Axis axis = fitted_axis(readings, &Reading::replay_steps, 200);
  const Plot plot(readings, axis, {ui::compact::column_width(2), kSmallHeight});
  plot.bars(&Reading::replay_steps, [](const Reading&) { return IM_COL32(150, 232, 160, 170); });
  label_top(plot, axis);
  plot.heading(ui::tr("network.replay_cost"),
               text_of(figure(plot, readings, &Reading::replay_steps), Unit::kSteps));
}

}  // namespace

void draw_graphs(const History& history) {
  const Readings& readings = history.readings();
  if (readings.empty()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {15, 5});
  draw_error(readings);
  draw_counts(history);
  draw_line(readings, ui::tr("network.round_trip"), &Reading::rtt_ms, Unit::kMilliseconds, 50);
  ImGui::SameLine();
  draw_line(readings, ui::tr("network.loss"), &Reading::loss_percent, Unit::kPercent, 10);
  ImGui::SameLine();
  draw_line(readings, ui::tr("network.slack"), &Reading::slack_ms, Unit::kMilliseconds, 50);
  draw_bandwidth(readings);
  ImGui::SameLine();
  draw_replay_cost(readings);
  ImGui::PopStyleVar();
}

}  // namespace switchback::desktop::network
