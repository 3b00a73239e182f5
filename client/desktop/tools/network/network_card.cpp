#include "client/desktop/tools/network/network_card.h"

#include <fmt/core.h>

#include "client/desktop/scene/palette.h"
#include "client/desktop/ui/theme.h"

namespace switchback::desktop::ui {
namespace {

constexpr float kWidth = 220;
constexpr float kPadding = 14;
constexpr float kRowHeight = 20;
constexpr float kGroupGap = 8;

std::string length_text(double meters) {
  return meters < 1 ? fmt::format("{:.1f} cm", 100 * meters) : fmt::format("{:.2f} m", meters);
}

}  // namespace

void draw_network_card(const ReplicaStatistics& statistics, const CorrectionSettings& correction,
                       const BandCounts& counts) {
  constexpr float kRows = 9;
  draw_panel({kMargin, kMargin},
             {kMargin + kWidth, kMargin + 2 * kPadding + kRows * kRowHeight + kGroupGap - 6});
  float y = kMargin + kPadding + kRowHeight / 2 - 3;
  const auto row = [&](std::string_view label, std::string_view value, ImU32 ink = kFaintInk) {
    draw_text(Font::kSmall, {kMargin + kPadding, y}, 0, ink, label);
    draw_text(Font::kSmall, {kMargin + kWidth - kPadding, y}, 1, kInk, value);
    y += kRowHeight;
  };
  row("Round trip", fmt::format("{:.0f} ms", 1000 * statistics.rtt));
  row("Loss", fmt::format("{:.0f}%", 100 * statistics.loss));
  row("Down, up", fmt::format("{:.0f}, {:.0f} kbit/s", statistics.kbits_down, statistics.kbits_up));
  row("Own error", length_text(statistics.own_error));
  row("Nearby error", length_text(statistics.near_error));

  y += kGroupGap;
  const std::string_view mode =
      enum_names(correction.mode)[static_cast<std::size_t>(correction.mode)];
  row("Corrections", fmt::format("{}{}", mode, correction.draw_only ? ", drawn" : ""), kInk);
  for (const auto& [band, name] : {std::pair{Band::kIgnore, "Ignore"},
                                   {Band::kBlend, "Blend"},
                                   {Band::kTeleport, "Teleport"}}) {
    row(name, std::to_string(counts[static_cast<std::size_t>(band)]), ink_of(band_color(band)));
  }
}

}  // namespace switchback::desktop::ui
