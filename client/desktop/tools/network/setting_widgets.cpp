#include "client/desktop/tools/network/setting_widgets.h"

#include <array>
#include <cmath>

#include "client/desktop/tools/network/strip_chart.h"
#include "client/desktop/tools/network/units.h"
#include "client/desktop/ui/compact.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::network {
namespace {

constexpr float kNameWidth = 92;

// A value from outside the range, as `--link` may give, stands until the slider is moved.
bool slider(std::string_view name, double& value, const Axis& range, Unit unit, int columns) {
  auto share = static_cast<float>(range.share_of(value));
  if (!ui::compact::slider(name, with_unit(value, unit), share, ui::compact::column_width(columns)))
    return false;
  value = range.value_at(share);
  return true;
}

void integer_slider(std::string_view name, double& value, double most, Unit unit) {
  if (slider(name, value, {0, most}, unit, 1)) value = std::round(value);
}

// One of a row of buttons. The values count up from 0.
template <class Value>
void choice_row(std::string_view name, Value& value, std::initializer_list<std::string> choices) {
  ImGui::Dummy({kNameWidth, ImGui::GetFrameHeight()});
  const ImVec2 at = ImGui::GetItemRectMin();
  ui::compact::write({at.x, at.y + ImGui::GetFrameHeight() / 2}, 0, ui::kFaintColor, name);
  ImGui::SameLine();
  ImGui::PushID(&value);
  value = static_cast<Value>(ui::compact::segments(static_cast<std::size_t>(value), choices));
  ImGui::PopID();
}

}  // namespace

void edit_link(LinkSpec& link) {
  integer_slider(ui::tr("network.link.round_trip"), link.rtt_ms, 600, Unit::kMilliseconds);
  integer_slider(ui::tr("network.link.jitter"), link.jitter_ms, 100, Unit::kMilliseconds);
  integer_slider(ui::tr("network.link.loss"), link.loss_percent, 50, Unit::kPercent);

  const auto presets = std::to_array<std::pair<std::string, LinkSpec>>(
      {{ui::tr("network.link.perfect"), {}},
       {ui::tr("network.link.good"), {.rtt_ms = 40, .jitter_ms = 4}},
       {ui::tr("network.link.poor"), {.rtt_ms = 150, .jitter_ms = 20, .loss_percent = 5}},
       {ui::tr("network.link.awful"), {.rtt_ms = 300, .jitter_ms = 50, .loss_percent = 15}}});
  const float width = ui::compact::column_width(presets.size() + 1);
  for (const auto& [name, preset] : presets) {
    if (ui::compact::button(name, width, link == preset)) link = preset;
    ImGui::SameLine();
  }
  ui::compact::button(ui::tr("network.link.cut"), width, link.cut);
  link.cut = ImGui::IsItemActive();
}

void edit_modes(CorrectionSettings& correction, Overlays& overlays) {
  choice_row(ui::tr("network.mode.method"), correction.mode,
             {ui::tr("network.mode.replay"), ui::tr("network.mode.direct")});
  choice_row(ui::tr("network.mode.corrections"), correction.draw_only,
             {ui::tr("network.mode.applied"), ui::tr("network.mode.drawn")});
  choice_row(ui::tr("network.mode.ghosts"), overlays.ghosts,
             {ui::tr("network.mode.off"), ui::tr("network.mode.present"),
              ui::tr("network.mode.received")});
  choice_row(ui::tr("network.mode.trails"), overlays.trails,
             {ui::tr("network.mode.off"), ui::tr("network.mode.on")});
}

void edit_thresholds(CorrectionSettings& correction) {
  struct Threshold {
    std::string name;
    double CorrectionSettings::* member;
    Unit unit;
    double low;
    double high;
  };
  using Settings = CorrectionSettings;
  // Row by row. The ranges keep the ignore band under the teleport band.
  const auto thresholds = std::to_array<Threshold>(
      {{ui::tr("network.ignore.distance"), &Settings::ignore_distance, Unit::kLength, 0.001, 0.25},
       {ui::tr("network.teleport.distance"), &Settings::teleport_distance, Unit::kLength, 0.25, 20},
       {ui::tr("network.ignore.angle"), &Settings::ignore_angle, Unit::kAngle, radians(0.1),
        radians(5)},
       {ui::tr("network.teleport.angle"), &Settings::teleport_angle, Unit::kAngle, radians(5), kPi},
       {ui::tr("network.ignore.speed"), &Settings::ignore_speed, Unit::kSpeed, 0.01, 3},
       {ui::tr("network.teleport.travel"), &Settings::teleport_travel_time, Unit::kTime, 0.01, 1},
       {ui::tr("network.ignore.spin"), &Settings::ignore_spin, Unit::kSpin, 0.005, 1},
       {ui::tr("network.blend_time"), &Settings::blend_time, Unit::kTime, 0.02, 1}});
  for (std::size_t i = 0; i < thresholds.size(); ++i) {
    const auto& [name, member, unit, low, high] = thresholds[i];
    if (i % 2 == 1) ImGui::SameLine();
    slider(name, correction.*member, {low, high, true}, unit, 2);
  }
  if (ui::compact::button(ui::tr("network.defaults"), ui::compact::column_width(1))) {
    for (const Threshold& each : thresholds) correction.*each.member = Settings{}.*each.member;
  }
}

}  // namespace switchback::desktop::network
