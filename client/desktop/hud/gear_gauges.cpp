#include "client/desktop/hud/gear_gauges.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "client/desktop/hud/instruments.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

constexpr float kGearWidth = 230;
constexpr float kGaugePitch = 22;

struct GearGauge {
  std::string label;
  double share = 0;
  ImU32 color = kTextColor;
};

std::string arm_label(const ArmParams& params, const ArmState& arm, int claw) {
  if (!params.harpoon) return tr(arm.hold ? "hud.gear.claw_holding" : "hud.gear.claw", claw);
  if (!arm.hold) return tr("hud.gear.harpoon");
  if (arm.hold->winching) return tr("hud.gear.winch", arm.cable);
  return tr("hud.gear.harpoon_in", 100 * arm.hold->along / params.harpoon->depth_m);
}

std::vector<GearGauge> gauges_of(const VehicleParams& params, const VehicleState& state) {
  const VehicleCondition condition = state.condition.value_or(VehicleCondition{});
  std::vector<GearGauge> gauges;
  if (condition.grapplers > 0)
    gauges.push_back({tr("hud.gear.struggle"), condition.struggle, kAccent});
  int claws = 0;
  for (std::size_t i = 0; i < std::min(params.arms.size(), state.arms.size()); ++i) {
    const ArmState& arm = state.arms[i];
    claws += params.arms[i].harpoon ? 0 : 1;
    gauges.push_back(
        {arm_label(params.arms[i], arm, claws), arm.energy, arm.selected ? kAccent : kFaintColor});
  }
  if (params.damage) {
    const double share = condition.damage_share();
    gauges.push_back(
        {tr("hud.gear.damage", 100 * share), share, share > 0.7 ? kAlarm : kTextColor});
  }
  return gauges;
}

}  // namespace

void draw_gear_gauges(const VehicleParams& params, const VehicleState& state) {
  const std::vector<GearGauge> gauges = gauges_of(params, state);
  if (gauges.empty()) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 end{screen.x - kMargin, screen.y - kMargin - 2 * kDialRadius - 44};
  float y = end.y - kGaugePitch * static_cast<float>(gauges.size()) - 12;
  draw_panel({end.x - kGearWidth, y}, end);
  y += 6 - kGaugePitch / 2;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const GearGauge& gauge : gauges) {
    y += kGaugePitch;
    draw_text(Font::kSmall, {end.x - kGearWidth + 12, y}, 0, gauge.color, gauge.label);
    const ImVec2 from{end.x - 92, y - 4};
    list.AddRectFilled(from, {from.x + 80, y + 4}, kTrack, 4);
    if (gauge.share > 0.02)
      list.AddRectFilled(from, {from.x + 80 * static_cast<float>(gauge.share), y + 4}, gauge.color,
                         4);
  }
}

}  // namespace switchback::desktop::ui
