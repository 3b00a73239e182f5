#include "client/desktop/start/side_cards.h"

#include <algorithm>

#include "client/desktop/start/form_view.h"
#include "client/desktop/start/names.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/words.h"

namespace switchback::desktop {
namespace {

using ui::Font;
using ui::tr;

constexpr std::size_t kListedPlayers = 10;
constexpr std::size_t kLongestTrouble = 700;  // bytes; the log has the rest
constexpr float kLeastRoom = 300;

// The width beside the rows, within the margins.
float room() { return ImGui::GetIO().DisplaySize.x - FormView::kWidth - 2 * ui::kMargin; }

}  // namespace

void draw_vehicle_card(const std::string& vehicle) {
  const std::string blurb = vehicle_blurb(vehicle);
  if (blurb.empty() || room() < kLeastRoom) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 foot{(FormView::kWidth + screen.x) / 2, screen.y - 32};
  const float half = ui::text_size(Font::kBody, blurb).x / 2 + 28;
  ui::draw_panel({foot.x - half, foot.y - 82}, {foot.x + half, foot.y});
  ui::draw_text(Font::kTitle, {foot.x, foot.y - 55}, 0.5F, ui::kInk, vehicle_title(vehicle));
  ui::draw_text(Font::kBody, {foot.x, foot.y - 24}, 0.5F, ui::kFaintInk, blurb);
}

void draw_server_card(const ServerStatus& status) {
  if (room() < kLeastRoom) return;
  const ServerInfo& info = status.info;
  ui::begin_card("server", {FormView::kWidth + ui::kMargin, ui::kMargin}, {0, 0}, kLeastRoom);
  ui::paragraph(info.name, ui::kAccent);
  ui::paragraph(fmt::format("{}  ·  {}", level_title(info.level), mode_title(info.mode)),
                ui::kFaintInk, Font::kSmall);
  ImGui::Separator();
  const std::size_t listed = std::min({status.players.size(), info.players, kListedPlayers});
  for (std::size_t i = 0; i < listed; ++i) ui::paragraph(status.players[i].name);
  const auto remark = [](const std::string& text) {
    ui::paragraph(text, ui::kFaintInk, Font::kSmall);
  };
  if (info.players == 0) remark(tr("menu.join.nobody"));
  if (info.players > listed) remark(tr("menu.join.more", info.players - listed));
  if (info.bots > 0) remark(tr("menu.join.bots", info.bots));
  ImGui::End();
}

void draw_trouble_card(const std::string& trouble) {
  const float right = ImGui::GetIO().DisplaySize.x - ui::kMargin;
  ui::begin_card("trouble", {right, ui::kMargin}, {1, 0}, std::clamp(room(), kLeastRoom, 420.0F));
  ui::paragraph(tr("menu.settings.trouble"), ui::kAccent);
  ui::paragraph(std::string_view(trouble).substr(0, kLongestTrouble), ui::kInk, Font::kSmall);
  ui::paragraph(tr("menu.settings.trouble_help"), ui::kFaintInk, Font::kSmall);
  ImGui::End();
}

}  // namespace switchback::desktop
