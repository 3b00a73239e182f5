#include "client/desktop/ui/hud.h"

#include <array>
#include <span>
#include <string>

#include "client/desktop/ui/theme.h"

namespace switchback::desktop::ui {
namespace {

constexpr float kDialRadius = 84;
constexpr double kRedline = 0.88;     // of the engine's greatest speed
constexpr double kNameTagRange = 90;  // m

struct KeyHint {
  std::string_view key;
  std::string_view does;
};

constexpr auto kDriverHints = std::to_array<KeyHint>({{"WASD", "drive"},
                                                      {"Space", "handbrake"},
                                                      {"Q E", "shift"},
                                                      {"F", "flip"},
                                                      {"R", "reset"},
                                                      {"G", "ghosts"},
                                                      {"N", "network"},
                                                      {"T", "chat"},
                                                      {"Esc", "quit"}});
constexpr auto kSpectatorHints = std::to_array<KeyHint>(
    {{"Tab", "next player"}, {"G", "ghosts"}, {"N", "network"}, {"T", "chat"}, {"Esc", "quit"}});

// Between two shares of the dial's three quarters of a turn.
void draw_arc(ImVec2 center, double from, double to, ImU32 ink) {
  if (to <= from) return;
  const auto angle = [](double share) { return static_cast<float>(kPi * (0.75 + 1.5 * share)); };
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PathArcTo(center, kDialRadius - 13, angle(from), angle(to), 48);
  list.PathStroke(ink, ImDrawFlags_None, 7);
}

std::string gear_name(int gear) {
  if (gear < 0) return "R";
  return gear == 0 ? "N" : std::to_string(gear);
}

}  // namespace

void draw_dial(const Telemetry& telemetry, const Outline& outline) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 center{screen.x - kMargin - kDialRadius, screen.y - kMargin - kDialRadius};
  const auto line = [&](Font which, float down, ImU32 ink, const std::string& text) {
    draw_text(which, {center.x, center.y + down}, 0.5F, ink, text);
  };
  ImGui::GetBackgroundDrawList()->AddCircleFilled(center, kDialRadius, kPanel, 64);
  line(Font::kDial, -6, kInk, std::to_string(std::lround(3.6 * std::abs(telemetry.speed))));
  line(Font::kSmall, 26, kFaintInk, "km/h");
  line(Font::kTitle, 57, kInk, gear_name(telemetry.gear));
  if (outline.max_engine_rpm <= 0) return;

  const double revs = saturate(telemetry.engine_rpm / outline.max_engine_rpm);
  draw_arc(center, 0, kRedline, kTrack);
  draw_arc(center, kRedline, 1, (kAlarm & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 130));
  draw_arc(center, 0, revs, revs > kRedline ? kAlarm : kInk);
  line(Font::kSmall, -41, kFaintInk,
       std::to_string(50 * std::lround(telemetry.engine_rpm / 50)) + " rpm");
}

void draw_name_tag(const View& view, const Vec3& point, std::string_view name) {
  const std::optional<Vec2> place = view.project(point);
  if (!place || distance(point, view.eye.origin) > kNameTagRange) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 at{static_cast<float>(place->x) * screen.x,
                  static_cast<float>(place->y) * screen.y - 12};
  const float half_width = text_size(Font::kSmall, name).x / 2 + 8;
  draw_panel({at.x - half_width, at.y - 10}, {at.x + half_width, at.y + 10});
  draw_text(Font::kSmall, at, 0.5F, kInk, name);
}

void draw_help_line(bool spectating) {
  constexpr float kKeyGap = 6;
  constexpr float kHintGap = 16;
  const auto hints = spectating ? std::span<const KeyHint>(kSpectatorHints) : kDriverHints;
  float width = kHintGap;
  for (const auto& [key, does] : hints) {
    width += text_size(Font::kSmall, key).x + kKeyGap + text_size(Font::kSmall, does).x + kHintGap;
  }
  ImVec2 at{kMargin + kHintGap, ImGui::GetIO().DisplaySize.y - kMargin - 15};
  draw_panel({kMargin, at.y - 15}, {kMargin + width, at.y + 15});
  for (const auto& [key, does] : hints) {
    draw_text(Font::kSmall, at, 0, IM_COL32(255, 214, 110, 255), key);
    at.x += text_size(Font::kSmall, key).x + kKeyGap;
    draw_text(Font::kSmall, at, 0, kInk, does);
    at.x += text_size(Font::kSmall, does).x + kHintGap;
  }
}

void draw_hint(std::string_view text) {
  const ImVec2 at{ImGui::GetIO().DisplaySize.x / 2, kMargin + 18};
  const float half_width = text_size(Font::kBody, text).x / 2 + 16;
  draw_panel({at.x - half_width, at.y - 18}, {at.x + half_width, at.y + 18});
  draw_text(Font::kBody, at, 0.5F, kInk, text);
}

}  // namespace switchback::desktop::ui
