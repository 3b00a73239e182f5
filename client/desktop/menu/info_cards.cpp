#include "client/desktop/menu/info_cards.h"

#include <algorithm>

#include "client/desktop/menu/form_view.h"
#include "client/desktop/text/titles.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop {
namespace {

using ui::Font;
using ui::tr;

constexpr std::size_t kListedPlayers = 10;
constexpr std::size_t kLongestError = 700;  // bytes; the log has the rest
constexpr float kLeastRoom = 300;

// The width beside the rows, within the margins.
float room() { return ImGui::GetIO().DisplaySize.x - FormView::kWidth - 2 * ui::kMargin; }

}  // namespace

void draw_vehicle_card(const std::string& vehicle) {
  const std::string description = vehicle_description(ui::catalog(), vehicle);
  if (description.empty() || room() < kLeastRoom) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 foot{(FormView::kWidth + screen.x) / 2, screen.y - 32};
  const float half = ui::text_size(Font::kBody, description).x / 2 + 28;
  ui::draw_panel({foot.x - half, foot.y - 82}, {foot.x + half, foot.y});
  ui::draw_text(Font::kTitle, {foot.x, foot.y - 55}, 0.5F, ui::kTextColor,
                vehicle_title(ui::catalog(), vehicle));
  ui::draw_text(Font::kBody, {foot.x, foot.y - 24}, 0.5F, ui::kFaintColor, description);
}

void draw_server_card(const ServerStatus& status, const std::string& mode_title) {
  if (room() < kLeastRoom) return;
  const ServerInfo& info = status.info;
  ui::begin_card("server", {FormView::kWidth + ui::kMargin, ui::kMargin}, {0, 0}, kLeastRoom);
  ui::paragraph(info.name, ui::kAccent);
  ui::paragraph(fmt::format("{}  ·  {}", level_title(ui::catalog(), info.level), mode_title),
                ui::kFaintColor, Font::kSmall);
  ImGui::Separator();
  const std::size_t listed = std::min({status.players.size(), info.players, kListedPlayers});
  for (std::size_t i = 0; i < listed; ++i) ui::paragraph(status.players[i].name);
  const auto remark = [](const std::string& text) {
    ui::paragraph(text, ui::kFaintColor, Font::kSmall);
  };
  if (info.players == 0) remark(tr("menu.join.nobody"));
  if (info.players > listed) remark(tr("menu.join.more", info.players - listed));
  if (info.bots > 0) remark(tr("menu.join.bots", info.bots));
  ImGui::End();
}

void draw_error_card(const std::string& error_text) {
  const float right = ImGui::GetIO().DisplaySize.x - ui::kMargin;
  ui::begin_card("trouble", {right, ui::kMargin}, {1, 0}, std::clamp(room(), kLeastRoom, 420.0F));
  ui::paragraph(tr("menu.settings.not_saved"), ui::kAccent);
  ui::paragraph(std::string_view(error_text).substr(0, kLongestError), ui::kTextColor,
                Font::kSmall);
  ui::paragraph(tr("menu.settings.not_saved_help"), ui::kFaintColor, Font::kSmall);
  ImGui::End();
}

}  // namespace switchback::desktop
