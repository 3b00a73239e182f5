#include "client/desktop/ui/hud.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>

#include "client/desktop/ui/theme.h"

namespace switchback::desktop::ui {
namespace {

constexpr float kDialRadius = 84;
constexpr double kNameTagRange = 90;  // m

constexpr auto kClientHints = std::to_array<KeyHint>(
    {{"G", "ghosts"}, {"N", "network"}, {"M", "mute"}, {"T", "chat"}, {"Esc", "quit"}});

// Between two shares of the dial's three quarters of a turn.
void draw_arc(ImVec2 center, double from, double to, ImU32 ink) {
  if (to <= from) return;
  const auto angle = [](double share) { return static_cast<float>(kPi * (0.75 + 1.5 * share)); };
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PathArcTo(center, kDialRadius - 13, angle(from), angle(to), 48);
  list.PathStroke(ink, ImDrawFlags_None, 7);
}

std::optional<ImVec2> on_screen(const View& view, const Vec3& point) {
  const std::optional<Vec2> place = view.project(point);
  if (!place) return std::nullopt;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  return ImVec2{static_cast<float>(place->x) * screen.x, static_cast<float>(place->y) * screen.y};
}

void draw_help_line(std::span<const KeyHint> hints, float from_bottom) {
  constexpr float kKeyGap = 6;
  constexpr float kHintGap = 16;
  float width = kHintGap;
  for (const auto& [key, does] : hints) {
    width += text_size(Font::kSmall, key).x + kKeyGap + text_size(Font::kSmall, does).x + kHintGap;
  }
  ImVec2 at{kMargin + kHintGap, ImGui::GetIO().DisplaySize.y - from_bottom};
  draw_panel({kMargin, at.y - 15}, {kMargin + width, at.y + 15});
  for (const auto& [key, does] : hints) {
    draw_text(Font::kSmall, at, 0, IM_COL32(255, 214, 110, 255), key);
    at.x += text_size(Font::kSmall, key).x + kKeyGap;
    draw_text(Font::kSmall, at, 0, kInk, does);
    at.x += text_size(Font::kSmall, does).x + kHintGap;
  }
}

}  // namespace

void draw_dial(const Dial& dial) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 center{screen.x - kMargin - kDialRadius, screen.y - kMargin - kDialRadius};
  const auto line = [&](Font which, float down, ImU32 ink, const std::string& text) {
    draw_text(which, {center.x, center.y + down}, 0.5F, ink, text);
  };
  ImGui::GetBackgroundDrawList()->AddCircleFilled(center, kDialRadius, kPanel, 64);
  line(Font::kSmall, -41, kFaintInk, dial.above);
  line(Font::kDial, -6, kInk, dial.figure);
  line(Font::kSmall, 26, kFaintInk, dial.unit);
  line(Font::kTitle, 57, kInk, dial.below);
  draw_arc(center, 0, dial.redline, kTrack);
  draw_arc(center, dial.redline, 1, (kAlarm & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 130));
  draw_arc(center, 0, dial.arc, dial.arc > dial.redline ? kAlarm : kInk);
}

void draw_seat_line(std::string_view text) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 end{screen.x - kMargin - 12, screen.y - kMargin - 2 * kDialRadius - 22};
  draw_panel({end.x - text_size(Font::kSmall, text).x - 12, end.y - 14}, {end.x + 12, end.y + 14});
  draw_text(Font::kSmall, end, 1, kInk, text);
}

void draw_sight(const View& view, const Vec3& point) {
  const std::optional<ImVec2> at = on_screen(view, point);
  if (!at) return;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddCircle(*at, 13, kPanel, 32, 5);
  list.AddCircle(*at, 13, kInk, 32, 2);
  list.AddCircleFilled(*at, 2.5F, kAlarm);
}

void draw_name_tags(const View& view, std::vector<NameTag> tags) {
  constexpr float kHalfHeight = 10;
  const auto range = [&](const NameTag& tag) { return distance(tag.point, view.eye.origin); };
  std::ranges::sort(tags, {}, range);
  std::vector<std::pair<ImVec2, float>> drawn;  // the middle and half the width of each
  for (const NameTag& tag : tags) {
    const std::optional<ImVec2> place = on_screen(view, tag.point);
    if (!place || range(tag) > kNameTagRange) continue;
    const ImVec2 at{place->x, place->y - 12};
    const float half_width = text_size(Font::kSmall, tag.name).x / 2 + 8;
    const bool hidden = std::ranges::any_of(drawn, [&](const auto& other) {
      return std::abs(at.x - other.first.x) < half_width + other.second &&
             std::abs(at.y - other.first.y) < 2 * kHalfHeight;
    });
    if (hidden) continue;
    drawn.emplace_back(at, half_width);
    draw_panel({at.x - half_width, at.y - kHalfHeight}, {at.x + half_width, at.y + kHalfHeight});
    draw_text(Font::kSmall, at, 0.5F, kInk, tag.name);
  }
}

void draw_help(std::span<const KeyHint> hints) {
  draw_help_line(kClientHints, kMargin + 15);
  if (!hints.empty()) draw_help_line(hints, kMargin + 49);
}

void draw_hint(std::string_view text) {
  const ImVec2 at{ImGui::GetIO().DisplaySize.x / 2, kMargin + 18};
  const float half_width = text_size(Font::kBody, text).x / 2 + 16;
  draw_panel({at.x - half_width, at.y - 18}, {at.x + half_width, at.y + 18});
  draw_text(Font::kBody, at, 0.5F, kInk, text);
}

}  // namespace switchback::desktop::ui
