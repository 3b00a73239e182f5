// The widgets that lie flat on the screen.
#include <algorithm>
#include <cmath>

#include "client/desktop/hud/hud.h"
#include "client/desktop/hud/instruments.h"
#include "client/desktop/text/server_text.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

constexpr float kCardWidth = 250;
constexpr float kPadding = 14;
constexpr float kRowHeight = 20;
constexpr std::size_t kSmallTableRows = 10;
constexpr std::size_t kLargeTableRows = 16;
constexpr double kGreenTime = 1.5;  // s

// Red lights come on one a second, and all turn green at the start. `time` is seconds from it.
void draw_start_lights(double time) {
  constexpr ImU32 kGo = IM_COL32(70, 220, 110, 255);
  constexpr int kLights = 5;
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
    draw_text(Font::kTitle, below, 0.5F, kGo, tr("hud.go"));
  } else {
    draw_text(Font::kDial, below, 0.5F, kTextColor, fmt::format("{:.0f}", std::ceil(-time)));
  }
}

void draw_banner(const std::string& text, hud::Color color) {
  if (text.empty()) return;
  const Font which = color == hud::Color::kRed ? Font::kTitle : Font::kBody;
  const ImVec2 at{ImGui::GetIO().DisplaySize.x / 2, 96};
  draw_label(which, at, 0.5F, to_im_color(widget_color(color)), text, {20, 24});
}

// Returns its bottom edge.
float draw_card(const HudValues& values, const hud::Card& card, float edge) {
  constexpr float kLineHeight = 21;
  const float left = edge + kPadding;
  const float right = edge + kCardWidth - kPadding;
  const float figure_top = kMargin + 8 + (card.title ? kLineHeight : 0);
  const float lines_top = figure_top + (card.figure.empty() && !card.timer && !card.side ? 0 : 58);
  const float bottom = lines_top + kLineHeight * static_cast<float>(card.lines.size()) + 8;
  draw_panel({edge, kMargin}, {edge + kCardWidth, bottom});
  const auto draw_value = [&](const hud::CardLine& line, Font which, float y) {
    draw_text(which, {right, y}, 1, to_im_color(widget_color(line.color)),
              line.timer ? values.timer_text(*line.timer)
                         : values.text(line.value.value_or(hud::Text{})));
  };
  const auto draw_pair = [&](const hud::CardLine& line, float y) {
    draw_text(Font::kSmall, {left, y}, 0, kFaintColor, values.text(line.label));
    draw_value(line, Font::kSmall, y);
  };
  if (card.title) draw_pair(*card.title, kMargin + 20);
  const std::string figure =
      card.timer ? values.timer_text(*card.timer) : values.text({"", {card.figure}});
  // By length and not by width, so that a running clock keeps its type: 1:07.2 leaves a side value
  // little room, and 10:07.2 none.
  const Font figure_font = card.side && figure.size() > 6 ? Font::kTitle : Font::kDial;
  draw_text(figure_font, {left, figure_top + 28}, 0, kTextColor, figure);
  draw_text(Font::kBody,
            {card.side ? left + text_size(figure_font, figure).x + 5 : right, figure_top + 38},
            card.side ? 0 : 1, kFaintColor, values.text(card.unit));
  if (card.side) {
    draw_text(Font::kSmall, {right, figure_top + 13}, 1, kFaintColor,
              values.text(card.side->label));
    draw_value(*card.side, figure.size() == 6 ? Font::kBody : Font::kTitle, figure_top + 36);
  }
  float y = lines_top - kLineHeight / 2;
  for (const hud::CardLine& line : card.lines) {
    y += kLineHeight;
    if (line.value || line.timer) {
      draw_pair(line, y);
    } else {
      draw_text(Font::kBody, {left, y}, 0, to_im_color(widget_color(line.color)),
                values.text(line.label));
    }
  }
  return bottom;
}

// The position, the vehicle's paint, the name, and cells that end at each of `cell_ends`.
void draw_row(const HudValues& values, const TableRow& row, Font which, ImVec2 at,
              std::span<const float> cell_ends) {
  const ImU32 color = row.vehicle == values.followed ? kAccent : row.ai ? kFaintColor : kTextColor;
  float name_end = cell_ends.back();
  for (std::size_t i = 0; i < std::min(row.cells.size(), cell_ends.size()); ++i) {
    const std::string text = values.text(row.cells[i]);
    draw_text(which, {cell_ends[i], at.y}, 1, color, text);
    name_end = std::min(name_end, cell_ends[i] - text_size(which, text).x - 8);
  }
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  draw_text(which, {at.x + 18, at.y}, 1, color, std::to_string(row.position));
  list.AddRectFilled({at.x + 25, at.y - 6}, {at.x + 29, at.y + 6},
                     to_im_color(paint_of(values.game, row.vehicle)));
  const auto ai_name =
      row.ai ? values.game.read<hud::DriverName>(of_vehicle(row.vehicle)) : std::nullopt;
  list.PushClipRect({at.x, at.y - kRowHeight}, {std::max(name_end, at.x), at.y + kRowHeight});
  draw_text(which, {at.x + 36, at.y}, 0, color,
            values.text(ai_name ? ai_name->text : hud::Text{"", {row.name}}));
  list.PopClipRect();
}

// Of the dial, the seat's line and the bars over them.
float top_of_instruments(const HudFrame& frame) {
  constexpr float kSeatLine = 44;
  constexpr float kBar = 22;
  float bars = 0;
  if (const PosedVehicle* vehicle = frame.followed()) {
    const VehicleParams& params = frame.world.params(vehicle->state.model);
    bars =
        static_cast<float>(params.arms.size() + (params.boost ? 1 : 0) + (params.damage ? 1 : 0));
  }
  return ImGui::GetIO().DisplaySize.y - kMargin - 2 * kDialRadius - kSeatLine - kBar * bars - 12;
}

void draw_small_table(const HudValues& values, ImVec2 corner, float bottom) {
  const auto room = static_cast<std::size_t>(std::max((bottom - corner.y - 16) / kRowHeight, 0.0F));
  const std::vector<TableRow> rows = values.rows(std::min(kSmallTableRows, room));
  if (rows.empty()) return;
  draw_panel(corner,
             {corner.x + kCardWidth, corner.y + kRowHeight * static_cast<float>(rows.size()) + 16});
  ImVec2 at{corner.x + 8, corner.y + 8 - kRowHeight / 2};
  for (const TableRow& row : rows) {
    at.y += kRowHeight;
    draw_row(values, row, Font::kSmall, at, std::array{corner.x + kCardWidth - kPadding});
  }
}

// At the left, where it hides neither the vehicle nor the instruments, and under the line of hints.
void draw_large_table(const HudValues& values, const hud::Table& table) {
  constexpr float kColumnPitch = 100;
  constexpr float kRowPitch = 23;
  constexpr float kTop = 70;
  const std::vector<TableRow> rows = values.rows(kLargeTableRows);
  std::vector<float> cell_ends(std::max<std::size_t>(table.columns.size(), 1));
  const float right =
      kMargin + 260 + kColumnPitch * static_cast<float>(std::max<std::size_t>(cell_ends.size(), 2));
  draw_panel({kMargin, kTop}, {right, kTop + 112 + kRowPitch * static_cast<float>(rows.size())});
  ImVec2 at{kMargin + 22, kTop + 58};
  draw_text(Font::kTitle, {at.x, kTop + 32}, 0, kTextColor, values.text(table.title));
  for (std::size_t i = 0; i < cell_ends.size(); ++i) {
    cell_ends[i] = right - 22 - kColumnPitch * static_cast<float>(cell_ends.size() - 1 - i);
    if (i < table.columns.size())
      draw_text(Font::kSmall, {cell_ends[i], at.y}, 1, kFaintColor, values.text(table.columns[i]));
  }
  for (const TableRow& row : rows) {
    at.y += kRowPitch;
    draw_row(values, row, Font::kBody, at, cell_ends);
  }
  draw_text(Font::kSmall, {(kMargin + right) / 2, at.y + 32}, 0.5F, kFaintColor,
            values.text(table.footer));
}

// Ahead of their use, since a new glyph takes a moment to reach the fonts.
void want_catalog_glyphs(const GameValues& values) {
  const auto* texts = mode_catalog(values, catalog().language()).get_if<Value::Table>();
  if (texts == nullptr) return;
  for (const auto& [key, value] : *texts) {
    if (const auto* text = value.get_if<std::string>()) want_glyphs(*text);
  }
}

}  // namespace

void draw_panels(const HudFrame& frame) {
  const HudValues& values = frame.values;
  want_catalog_glyphs(values.game);
  const std::optional<hud::Table> table = values.one<hud::Table>();
  if (table && table->large) return draw_large_table(values, *table);
  ImVec2 corner{ImGui::GetIO().DisplaySize.x - kMargin - kCardWidth, kMargin};
  if (const auto card = values.one<hud::Card>()) corner.y = draw_card(values, *card, corner.x) + 8;
  if (table) draw_small_table(values, corner, top_of_instruments(frame) - 8);

  const RoundStatus round = values.game.read<RoundStatus>(kOfWorld).value_or(RoundStatus{});
  const double time = values.seconds_since(round.start);
  const bool under_way =
      round.phase == RoundPhase::kCountdown || round.phase == RoundPhase::kRunning;
  if (under_way && time < kGreenTime) {
    draw_start_lights(time);
  } else if (const auto banner = values.one<hud::Banner>()) {
    draw_banner(values.text(banner->text), banner->color);
  }
}

}  // namespace switchback::desktop::ui
