#include "client/desktop/menu/menu_screen.h"

#include <SDL.h>
#include <imgui.h>

#include <algorithm>

#include "client/desktop/menu/form_view.h"
#include "client/desktop/menu/menu_backdrop.h"
#include "client/desktop/menu/menu_pages.h"
#include "client/desktop/platform/child_process.h"
#include "client/desktop/platform/window.h"
#include "client/desktop/settings/settings_file.h"
#include "client/desktop/text/catalog.h"
#include "client/desktop/ui/bindings_page.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop {
namespace {

using ui::Font;
using ui::tr;

constexpr std::size_t kMaxListedPlayers = 10;
constexpr std::size_t kMaxErrorSize = 700;  // bytes; the log has the rest
constexpr float kMinCardWidth = 300;

// The width beside the rows, within the margins.
float free_width() { return ImGui::GetIO().DisplaySize.x - FormView::kWidth - 2 * ui::kMargin; }

// Only a shipped vehicle has one.
void draw_vehicle_card(const std::string& vehicle) {
  const std::string description = vehicle_description(ui::catalog(), vehicle);
  if (description.empty() || free_width() < kMinCardWidth) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 foot{(FormView::kWidth + screen.x) / 2, screen.y - 32};
  const float half = ui::text_size(Font::kBody, description).x / 2 + 28;
  ui::draw_panel({foot.x - half, foot.y - 82}, {foot.x + half, foot.y});
  ui::draw_text(Font::kTitle, {foot.x, foot.y - 55}, 0.5F, ui::kTextColor,
                vehicle_title(ui::catalog(), vehicle));
  ui::draw_text(Font::kBody, {foot.x, foot.y - 24}, 0.5F, ui::kFaintColor, description);
}

void draw_server_card(const ServerStatus& status, const std::string& mode_title) {
  if (free_width() < kMinCardWidth) return;
  const ServerInfo& info = status.info;
  ui::begin_card("server", {FormView::kWidth + ui::kMargin, ui::kMargin}, {0, 0}, kMinCardWidth);
  ui::paragraph(info.name, ui::kAccent);
  ui::paragraph(fmt::format("{}  ·  {}", level_title(ui::catalog(), info.level), mode_title),
                ui::kFaintColor, Font::kSmall);
  ImGui::Separator();
  const std::size_t listed = std::min({status.players.size(), info.players, kMaxListedPlayers});
  for (std::size_t i = 0; i < listed; ++i) ui::paragraph(status.players[i].name);
  const auto remark = [](const std::string& text) {
    ui::paragraph(text, ui::kFaintColor, Font::kSmall);
  };
  if (info.players == 0) remark(tr("menu.join.nobody"));
  if (info.players > listed) remark(tr("menu.join.more", info.players - listed));
  if (info.bots > 0) remark(tr("menu.join.bots", info.bots));
  ImGui::End();
}

// Why settings are not being kept.
void draw_error_card(const std::string& error_text) {
  const float right = ImGui::GetIO().DisplaySize.x - ui::kMargin;
  ui::begin_card("error", {right, ui::kMargin}, {1, 0},
                 std::clamp(free_width(), kMinCardWidth, 420.0F));
  ui::paragraph(tr("menu.settings.not_saved"), ui::kAccent);
  ui::paragraph(std::string_view(error_text).substr(0, kMaxErrorSize), ui::kTextColor,
                Font::kSmall);
  ui::paragraph(tr("menu.settings.not_saved_help"), ui::kFaintColor, Font::kSmall);
  ImGui::End();
}

class MenuScreen final : public Screen {
 public:
  MenuScreen(const ScreenContext& context, SettingsFile& file)
      : context_(context),
        file_(file),
        settings_(file.settings()),
        pages_(settings_, form_, context.options,
               list_modes(sibling_program("switchback-server"))) {
    SDL_StartTextInput();
    for (const ListedMode& mode : pages_.modes()) {
      for (const auto& [language, title] : mode.titles) ui::want_glyphs(title);
    }
  }
  ~MenuScreen() override { file_.save(); }

  void handle(const SDL_Event& event) override {
    if (launcher_) {
      launcher_->handle(event);
      if (launcher_->over()) end_game();
      return;
    }
    if (bindings_) {
      bindings_->handle(event);
      if (bindings_->closed()) bindings_.reset();
      return;
    }
    const FormPage page = pages_.current();
    const bool typing = page.rows[form_.focus(page)].text != nullptr;
    for (const Action action : context_.action_mapper.handle(event)) {
      if (action == Action::kFullscreen && !typing) context_.window.toggle_fullscreen();
    }
    view_.handle(event, page, form_);
    form_.handle(event, page);
    apply_requests(pages_.take_requests());
  }

  void advance(double now) override {
    if (launcher_) launcher_->advance(now);
    if (launcher_ && launcher_->over()) end_game();
    if (!launcher_) pages_.advance(now);
    if (drive() == nullptr) context_.audio_output.play({});
    if (drive() != nullptr && drive()->playing() && !joined_) on_joined();
  }

  Scene build_scene(double now, double aspect) override {
    if (drive() != nullptr && drive()->playing()) return drive()->build_scene(now, aspect);
    // Before the first frame the interface has no size.
    const double width = ImGui::GetIO().DisplaySize.x;
    const double covered = width > FormView::kWidth ? FormView::kWidth / width : 0.4;
    return backdrop_.build_scene(shown_vehicle(), now, aspect, covered);
  }

  void draw_ui() override {
    if (launcher_) return launcher_->draw_ui();
    if (bindings_) {
      bindings_->draw();
      if (bindings_->closed()) bindings_.reset();
      return;
    }
    view_.draw(pages_.current(), form_);
    draw_vehicle_card(shown_vehicle());
    if (const ServerStatus* status = pages_.focused_server())
      draw_server_card(*status,
                       find_mode(pages_.modes(), status->info.mode).title(settings_.language));
    if (!file_.error_text().empty()) draw_error_card(file_.error_text());
  }

  void report(ClientStatus& status) const override {
    if (launcher_) return launcher_->report(status);
    status["screen"] = "menu";
    for (const Address& server : pages_.found_servers())
      status["found_servers"] += (status["found_servers"].empty() ? "" : ", ") + to_string(server);
    if (const ServerStatus* server = pages_.focused_server()) {
      const ServerInfo& info = server->info;
      status["focused_server"] =
          fmt::format("{}, {}, {}/{}", info.name, info.level, info.players, info.max_players);
    }
  }

  bool closed() const override { return closed_; }
  bool playing() const override { return true; }
  bool failed() const override { return launcher_ && launcher_->failed(); }

 private:
  Screen* drive() const { return launcher_ ? launcher_->drive() : nullptr; }
  std::string shown_vehicle() const { return settings_.spectate ? "" : settings_.vehicle; }

  void apply_requests(const MenuPages::Requests& requests) {
    context_.options.language = settings_.language;
    context_.options.quality = settings_.quality;
    context_.options.volume = settings_.volume;
    context_.options.aids_off = settings_.aids_off;
    closed_ = closed_ || requests.quit;
    if (requests.edit_bindings) bindings_.emplace(context_.action_mapper);
    if (!requests.target) return;
    file_.save();
    joined_ = false;
    launcher_.emplace(context_, settings_, *requests.target);
  }

  void on_joined() {
    joined_ = true;
    if (const auto& address = launcher_->target().address) pages_.on_joined(*address);
    file_.save();
  }

  void end_game() {
    launcher_.reset();
    SDL_StartTextInput();
  }

  ScreenContext context_;
  SettingsFile& file_;
  Settings& settings_;
  Form form_;
  FormView view_;
  MenuPages pages_;
  MenuBackdrop backdrop_;
  std::optional<ui::BindingsPage> bindings_;
  std::optional<GameLauncher> launcher_;
  bool joined_ = false;  // in this game
  bool closed_ = false;
};

}  // namespace

std::unique_ptr<Screen> make_menu_screen(const ScreenContext& context, SettingsFile& settings) {
  return std::make_unique<MenuScreen>(context, settings);
}

}  // namespace switchback::desktop
