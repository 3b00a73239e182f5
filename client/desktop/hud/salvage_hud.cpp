#include "client/desktop/hud/salvage_hud.h"

#include <algorithm>
#include <cmath>

#include "client/desktop/hud/objective.h"
#include "client/desktop/hud/race_hud.h"
#include "client/desktop/hud/threat_hud.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

constexpr float kObjectiveWidth = 250;
constexpr float kObjectiveRow = 22;
constexpr ImU32 kHomeInk = IM_COL32(110, 235, 150, 255);
constexpr ImU32 kCargoInk = IM_COL32(120, 205, 255, 255);

// One that `clings` keeps to the side of the screen while it is out of view.
void draw_world_mark(const SalvageMoment& moment, Vec2 at, ImU32 color, const std::string& label,
                     bool clings) {
  const Vec3 point{at.x, at.y, moment.world.ground_height(at).value_or(0) + 4};
  std::optional<Vec2> place = moment.view.project(point);
  if (!clings && (!place || place->x < 0 || place->x > 1)) return;
  if (!place) place = {moment.view.eye.to_local(point).y > 0 ? 0.0 : 1.0, 0.45};
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float half = text_size(Font::kSmall, label).x / 2 + 9;
  const float x = std::max(
      std::min(static_cast<float>(place->x) * screen.x, screen.x - kMargin - half), kMargin + half);
  const float y = static_cast<float>(clings ? std::clamp(place->y, 0.3, 0.6) : place->y) * screen.y;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddCircleFilled({x, y}, 10, kPanel, 4);
  list.AddCircleFilled({x, y}, 7, color, 4);
  draw_panel({x - half, y - 32}, {x + half, y - 12});
  draw_text(Font::kSmall, {x, y - 22}, 0.5F, color, label);
}

void draw_world_marks(const SalvageMoment& moment, Vec2 here,
                      const std::optional<Objective>& goal) {
  const SalvageStatus& status = moment.status;
  const auto is_goal = [&](Vec2 at) { return goal && goal->at == at; };
  for (const CargoStatus& cargo : status.cargo) {
    const bool is_aboard =
        moment.followed != nullptr && moment.followed->state.holds(cargo.vehicle);
    if (cargo.state == CargoState::kDelivered || is_aboard) continue;
    const Vec2 at = whereabouts(moment.visuals, cargo.vehicle, cargo.at);
    draw_world_mark(moment, at, kCargoInk, tr("salvage.mark.cargo", length(at - here)),
                    is_goal(at));
  }
  if (const Vec2 home = status.home.center; status.home.depth_at(here) < 0)
    draw_world_mark(moment, home, kHomeInk, tr("salvage.mark.home", length(home - here)),
                    is_goal(home));
  for (const WreckStatus& wreck : status.wrecks) {
    const Vec2 at = whereabouts(moment.visuals, wreck.vehicle, wreck.at);
    draw_world_mark(
        moment, at, wreck.found ? kAlarm : kAccent,
        wreck.of_crew ? tr("salvage.mark.wreck", wreck.revived) : tr("salvage.mark.found"),
        is_goal(at));
  }
}

void draw_objective_card(const SalvageMoment& moment, const std::optional<Objective>& goal) {
  const SalvageStatus& status = moment.status;
  std::vector<std::pair<std::string, ImU32>> rows;
  if (goal) rows.emplace_back(tr(goal->text), kAccent);
  if (status.searching) rows.emplace_back(tr("salvage.searching"), kAlarm);
  const Level& level = moment.world.level();
  if (moment.followed != nullptr &&
      level.grass_depth_at(moment.followed->state.body.position.xy()) > 0) {
    const BodyState& body = moment.followed->state.body;
    const bool hidden = level.grass_hides(body.position.xy(), length(body.velocity));
    rows.emplace_back(tr(hidden ? "salvage.cover.hidden" : "salvage.cover.too_fast"),
                      hidden ? kHomeInk : kFaintColor);
  }
  const ImVec2 corner{ImGui::GetIO().DisplaySize.x - kMargin - kObjectiveWidth, kMargin};
  const float left = corner.x + 14;
  const float right = corner.x + kObjectiveWidth - 14;
  draw_panel(corner, {corner.x + kObjectiveWidth,
                      corner.y + 92 + kObjectiveRow * static_cast<float>(rows.size())});
  draw_text(Font::kSmall, {left, corner.y + 20}, 0, kFaintColor,
            tr("salvage.number", status.number));
  if (status.phase != RacePhase::kResults)
    draw_text(Font::kSmall, {right, corner.y + 20}, 1, kTextColor,
              clock_text(moment.time_left + std::min(moment.time, 0.0), true));
  draw_text(Font::kDial, {left, corner.y + 56}, 0, kTextColor,
            std::to_string(
                std::ranges::count(status.cargo, CargoState::kDelivered, &CargoStatus::state)));
  draw_text(Font::kBody, {right, corner.y + 64}, 1, kFaintColor,
            tr("salvage.home_of", status.cargo.size()));
  float y = corner.y + 72;
  for (const auto& [text, color] : rows)
    draw_text(Font::kBody, {left, y += kObjectiveRow}, 0, color, text);
}

}  // namespace

void draw_salvage(const SalvageMoment& moment) {
  const SalvageStatus& status = moment.status;
  if (status.phase == RacePhase::kWaiting) return draw_banner({tr("salvage.waiting")});
  if (status.phase == RacePhase::kResults) {
    const bool won = std::ranges::count(status.cargo, CargoState::kDelivered,
                                        &CargoStatus::state) == std::ssize(status.cargo);
    draw_objective_card(moment, std::nullopt);
    return draw_banner({tr(won ? "salvage.won" : "salvage.lost", std::ceil(moment.time_left))});
  }
  const PosedVehicle* followed = moment.followed;
  const Vec2 here =
      (followed != nullptr ? followed->state.body.position : moment.view.eye.origin).xy();
  const std::optional<Objective> goal =
      followed != nullptr ? objective_of(moment.world, moment.visuals, status, followed->state)
                          : std::nullopt;
  draw_world_marks(moment, here, goal);
  draw_threats(moment.view, moment.visuals, status.patrols, here);
  draw_objective_card(moment, goal);
  draw_start_lights(moment.time);
}

std::vector<MapMark> map_marks(const SalvageStatus& status, const VehicleVisuals& visuals) {
  if (status.phase <= RacePhase::kWaiting) return {};
  std::vector<MapMark> marks{{status.home.center, kHomeInk}};
  for (const CargoStatus& cargo : status.cargo) {
    if (cargo.state != CargoState::kDelivered)
      marks.push_back({whereabouts(visuals, cargo.vehicle, cargo.at), kCargoInk});
  }
  for (const WreckStatus& wreck : status.wrecks)
    marks.push_back(
        {whereabouts(visuals, wreck.vehicle, wreck.at), wreck.found ? kAlarm : kAccent});
  return marks;
}

}  // namespace switchback::desktop::ui
