#include "client/desktop/hud/instruments.h"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "client/desktop/ui/control_names.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

constexpr float kGearWidth = 230;
constexpr float kGaugePitch = 22;
constexpr double kRedline = 0.88;  // of the engine's greatest speed

std::string whole(double value) { return std::to_string(std::lround(value)); }

std::string gear_name(const Catalog& catalog, int gear) {
  if (gear < 0) return catalog("hud.dial.reverse");
  return gear == 0 ? catalog("hud.dial.neutral") : std::to_string(gear);
}

// Between two shares of the dial's three quarters of a turn.
void draw_arc(ImVec2 center, double from, double to, ImU32 color) {
  if (to <= from) return;
  const auto angle = [](double share) { return static_cast<float>(kPi * (0.75 + 1.5 * share)); };
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PathArcTo(center, kDialRadius - 13, angle(from), angle(to), 48);
  list.PathStroke(color, ImDrawFlags_None, 7);
}

std::string keys_text(const KeyHint& hint) {
  std::string text;
  for (const Action action : hint.keys) text += (text.empty() ? "" : " ") + key_name(action);
  return text;
}

void draw_dial(const Dial& dial) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 center{screen.x - kMargin - kDialRadius, screen.y - kMargin - kDialRadius};
  const auto line = [&](Font which, float down, ImU32 color, const std::string& text) {
    draw_text(which, {center.x, center.y + down}, 0.5F, color, text);
  };
  ImGui::GetBackgroundDrawList()->AddCircleFilled(center, kDialRadius, kPanel, 64);
  line(Font::kSmall, -41, kFaintColor, dial.above);
  line(Font::kDial, -6, kTextColor, dial.figure);
  line(Font::kSmall, 26, kFaintColor, dial.unit);
  line(Font::kTitle, 57, kTextColor, dial.below);
  draw_arc(center, 0, dial.redline, kTrack);
  draw_arc(center, dial.redline, 1, (kAlarm & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 130));
  draw_arc(center, 0, dial.arc, dial.arc > dial.redline ? kAlarm : kTextColor);
}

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
  if (params.boost && state.stunts)
    gauges.push_back(
        {tr("hud.gear.boost"), saturate(state.stunts->boost / params.boost->tank_s), kAccent});
  if (params.damage) {
    const double share = condition.damage_share();
    gauges.push_back(
        {tr("hud.gear.damage", 100 * share), share, share > 0.7 ? kAlarm : kTextColor});
  }
  return gauges;
}

// Over the seat line: a bar for damage, one for boost, one for each arm's energy, and one for a
// struggle.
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

}  // namespace

Dial read_dial(const Catalog& catalog, const VehicleSpec& spec, const PosedVehicle& vehicle,
               double floor, bool mph) {
  const Telemetry& telemetry = vehicle.telemetry;
  if (spec.anchored) {
    return {.above = catalog("hud.dial.bearing"),
            .figure = whole(degrees(vehicle.joints.turret_yaw)),
            .unit = catalog("hud.dial.degrees"),
            .below = catalog("hud.dial.elevation", whole(degrees(vehicle.joints.turret_pitch)))};
  }
  const double per_mps = 3600 / (mph ? kMetersPerMile : 1000);
  Dial dial{.figure = whole(per_mps * std::abs(telemetry.speed)),
            .unit = catalog(mph ? "rig.mph" : "hud.dial.speed_unit")};
  if (spec.domain == MovementDomain::kAir) {
    dial.above = catalog("hud.dial.rotor", whole(100 * telemetry.rotor_speed));
    dial.figure = whole(per_mps * length(vehicle.state.body.velocity.xy()));
    const double height = vehicle.state.body.position.z - spec.rest_height - floor;
    dial.below = catalog("hud.dial.height", whole(std::max(height, 0.0)));
    dial.arc = telemetry.rotor_speed;
    return dial;
  }
  if (spec.max_engine_rpm > 0) {
    dial.below = gear_name(catalog, telemetry.gear);
    dial.above = catalog("hud.dial.rpm", whole(50 * std::round(telemetry.engine_rpm / 50)));
    dial.arc = saturate(telemetry.engine_rpm / spec.max_engine_rpm);
    dial.redline = kRedline;
  } else {
    dial.above = catalog("hud.dial.throttle");
    dial.arc = std::abs(vehicle.state.controls.throttle);
  }
  return dial;
}

void draw_vehicle_instruments(const HudFrame& frame, const CameraRig& rig, bool mph) {
  const PosedVehicle* vehicle = frame.followed();
  if (vehicle == nullptr) return;
  const VehicleState& state = vehicle->state;
  draw_dial(read_dial(catalog(), frame.world.spec(state.model), *vehicle,
                      rig.floor_under(state.body.position), mph));
  draw_gear_gauges(frame.world.params(state.model), state);
}

void draw_seat_line(std::string_view text) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 end{screen.x - kMargin - 12, screen.y - kMargin - 2 * kDialRadius - 22};
  draw_label(Font::kSmall, end, 1, kTextColor, text, {12, 14});
}

void draw_sight(const View& view, const Vec3& point) {
  const std::optional<ImVec2> at = on_screen(view, point);
  if (!at) return;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddCircle(*at, 13, kPanel, 32, 5);
  list.AddCircle(*at, 13, kTextColor, 32, 2);
  list.AddCircleFilled(*at, 2.5F, kAlarm);
}

void draw_key_hints(std::span<const KeyHint> hints) {
  constexpr float kKeyGap = 6;
  constexpr float kHintGap = 16;
  std::vector<std::pair<std::string, std::string>> texts;
  float width = kHintGap;
  for (const KeyHint& hint : hints) {
    const auto& [keys, label] =
        texts.emplace_back(keys_text(hint), hint.label.empty() ? hint.text : tr(hint.label));
    width +=
        text_size(Font::kSmall, keys).x + kKeyGap + text_size(Font::kSmall, label).x + kHintGap;
  }
  ImVec2 at{kMargin + kHintGap, ImGui::GetIO().DisplaySize.y - kMargin - 15};
  draw_panel({kMargin, at.y - 15}, {kMargin + width, at.y + 15});
  for (const auto& [keys, label] : texts) {
    draw_text(Font::kSmall, at, 0, kAccent, keys);
    at.x += text_size(Font::kSmall, keys).x + kKeyGap;
    draw_text(Font::kSmall, at, 0, kTextColor, label);
    at.x += text_size(Font::kSmall, label).x + kHintGap;
  }
}

void draw_hint(std::string_view text) {
  const ImVec2 at{ImGui::GetIO().DisplaySize.x / 2, kMargin + 18};
  draw_label(Font::kBody, at, 0.5F, kTextColor, text, {16, 18});
}

}  // namespace switchback::desktop::ui
