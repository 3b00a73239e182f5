#include "client/desktop/hud/race_hud.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "client/desktop/scene/palette.h"
#include "client/desktop/ui/key_names.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

constexpr ImU32 kGo = IM_COL32(70, 220, 110, 255);
constexpr float kCardWidth = 230;
constexpr float kPadding = 14;
constexpr float kRowHeight = 20;
constexpr std::size_t kStandingsLines = 10;
constexpr std::size_t kResultsLines = 16;
constexpr int kLights = 5;
constexpr double kGreenTime = 1.5;  // s

std::string lap_text(std::uint32_t ms) { return ms > 0 ? clock_text(ms / 1000.0) : "–"; }

// Red lights come on one a second, and all turn green at the start.
void draw_lights(double time) {
  constexpr float kPitch = 46;
  const ImVec2 middle{ImGui::GetIO().DisplaySize.x / 2, 110};
  const float half_width = kPitch * kLights / 2 + 10;
  draw_panel({middle.x - half_width, middle.y - 32}, {middle.x + half_width, middle.y + 88});
  for (int i = 0; i < kLights; ++i) {
    const ImU32 color = time >= 0 ? kGo : time >= i - kLights ? kAlarm : kTrack;
    const float x = middle.x + kPitch * (static_cast<float>(i) - (kLights - 1) / 2.0F);
    ImGui::GetBackgroundDrawList()->AddCircleFilled({x, middle.y}, 17, color, 32);
  }
  const ImVec2 below{middle.x, middle.y + 54};
  if (time >= 0) {
    draw_text(Font::kTitle, below, 0.5F, kGo, tr("race.go"));
  } else {
    draw_text(Font::kDial, below, 0.5F, kTextColor, fmt::format("{:.0f}", std::ceil(-time)));
  }
}

// Returns its bottom edge.
float draw_racer_card(const RaceMoment& moment, const Standing& racer, float left) {
  const RaceStatus& status = moment.race.status;
  const float right = left + kCardWidth - kPadding;
  const float bottom = kMargin + 76 + 4 * kRowHeight;
  draw_panel({left, kMargin}, {left + kCardWidth, bottom});
  const std::string position = std::to_string(racer.progress.position);
  draw_text(Font::kDial, {left + kPadding, kMargin + 36}, 0, kTextColor, position);
  draw_text(Font::kBody, {left + kPadding + text_size(Font::kDial, position).x + 5, kMargin + 47},
            0, kFaintColor, fmt::format("/ {}", moment.race.standings.size()));
  draw_text(Font::kSmall, {right, kMargin + 21}, 1, kFaintColor, tr("race.lap"));
  draw_text(Font::kTitle, {right, kMargin + 44}, 1, kTextColor,
            fmt::format("{} / {}", std::min<int>(racer.laps.count + 1, status.laps), status.laps));

  float y = kMargin + 78;
  const auto row = [&](std::string_view label, std::string_view value) {
    draw_text(Font::kSmall, {left + kPadding, y}, 0, kFaintColor, label);
    draw_text(Font::kSmall, {right, y}, 1, kTextColor, value);
    y += kRowHeight;
  };
  const bool finished = racer.progress.state == RacerState::kFinished;
  const double lap_start = racer.laps.total_ms / 1000.0;
  row(tr("race.total"), finished ? clock_text(lap_start) : clock_text(moment.time, true));
  row(tr("race.this_lap"), finished ? lap_text(0) : clock_text(moment.time - lap_start, true));
  row(tr("race.previous_lap"), lap_text(racer.laps.last_ms));
  row(tr("race.best_lap"), lap_text(racer.laps.best_ms));
  return bottom;
}

// The position, the vehicle's color and the name, which is cut off at `name_end`.
void draw_racer(const Standing& line, Font which, ImU32 color, ImVec2 at, float name_end) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  draw_text(which, {at.x + 18, at.y}, 1, color, std::to_string(line.progress.position));
  list.AddRectFilled({at.x + 25, at.y - 6}, {at.x + 29, at.y + 6},
                     to_im_color(player_color(line.vehicle)));
  list.PushClipRect({at.x, at.y - kRowHeight}, {name_end, at.y + kRowHeight});
  draw_text(which, {at.x + 36, at.y}, 0, color, line.name.text);
  list.PopClipRect();
}

ImU32 ink_for(const RaceMoment& moment, const Standing& line) {
  if (&line == moment.followed) return kAccent;
  return line.name.ai ? kFaintColor : kTextColor;
}

void draw_standings(const RaceMoment& moment, ImVec2 corner) {
  const auto lines = lines_to_show(moment, kStandingsLines);
  if (lines.empty()) return;
  const float right = corner.x + kCardWidth - kPadding;
  draw_panel(corner, {corner.x + kCardWidth,
                      corner.y + kRowHeight * static_cast<float>(lines.size()) + 16});
  float y = corner.y + 8 + kRowHeight / 2;
  for (const Standing* line : lines) {
    const std::string text = standing_text(catalog(), moment.race, *line);
    const ImU32 color = ink_for(moment, *line);
    draw_racer(*line, Font::kSmall, color, {corner.x + 8, y},
               right - text_size(Font::kSmall, text).x - 8);
    draw_text(Font::kSmall, {right, y}, 1, color, text);
    y += kRowHeight;
  }
}

void draw_results(const RaceMoment& moment) {
  constexpr float kHalfWidth = 260;
  constexpr float kPitch = 25;
  const auto lines = lines_to_show(moment, kResultsLines);
  const float middle = ImGui::GetIO().DisplaySize.x / 2;
  const float left = middle - kHalfWidth + 22;
  const float right = middle + kHalfWidth - 22;
  const float time_end = right - 100;
  float y = 70;
  draw_panel({middle - kHalfWidth, y},
             {middle + kHalfWidth, y + 118 + kPitch * static_cast<float>(lines.size())});
  draw_text(Font::kTitle, {left, y + 32}, 0, kTextColor,
            tr("race.number", moment.race.status.number));
  y += 58;
  draw_text(Font::kSmall, {time_end, y}, 1, kFaintColor, tr("race.time"));
  draw_text(Font::kSmall, {right, y}, 1, kFaintColor, tr("race.best_lap"));
  for (const Standing* line : lines) {
    y += kPitch;
    const ImU32 color = ink_for(moment, *line);
    draw_racer(*line, Font::kBody, color, {left, y}, time_end - 110);
    draw_text(Font::kBody, {time_end, y}, 1, color, standing_text(catalog(), moment.race, *line));
    draw_text(Font::kBody, {right, y}, 1, color, lap_text(line->laps.best_ms));
  }
  draw_text(Font::kSmall, {middle, y + 36}, 0.5F, kFaintColor,
            tr("race.next_in", std::ceil(moment.time_left)));
}

}  // namespace

void draw_banner(const Banner& banner) {
  if (banner.text.empty()) return;
  const Font which = banner.alarm ? Font::kTitle : Font::kBody;
  const ImVec2 at{ImGui::GetIO().DisplaySize.x / 2, 96};
  const float half_width = text_size(which, banner.text).x / 2 + 20;
  draw_panel({at.x - half_width, at.y - 24}, {at.x + half_width, at.y + 24});
  draw_text(which, at, 0.5F, banner.alarm ? kAlarm : kTextColor, banner.text);
}

bool draw_start_lights(double time) {
  if (time < kGreenTime) draw_lights(time);
  return time < kGreenTime;
}

void draw_race(const RaceMoment& moment) {
  const RacePhase phase = moment.race.status.phase;
  if (phase == RacePhase::kResults) {
    draw_results(moment);
    return;
  }
  const float left = ImGui::GetIO().DisplaySize.x - kMargin - kCardWidth;
  const float top =
      moment.followed != nullptr ? draw_racer_card(moment, *moment.followed, left) + 8 : kMargin;
  draw_standings(moment, {left, top});
  if (phase == RacePhase::kWaiting || !draw_start_lights(moment.time)) {
    draw_banner(banner_of(catalog(), moment, key_name(Action::kReset)));
  }
}

}  // namespace switchback::desktop::ui
