#include "client/desktop/menu/menu_screen.h"

#include <SDL.h>
#include <imgui.h>

#include <algorithm>

#include <filesystem>
#include <utility>
#include "client/desktop/menu/level_preview.h"
#include "client/desktop/menu/menu_backdrop.h"
#include "client/desktop/menu/menu_pages.h"
#include "client/desktop/platform/child_process.h"
#include "client/desktop/platform/window.h"
#include "client/desktop/screens/settings_page.h"
#include "client/desktop/settings/settings_file.h"
#include "client/desktop/text/catalog.h"
#include "client/desktop/ui/bindings_page.h"
#include "client/desktop/ui/form_view.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"
#include "common/content/text/text_file.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace {

using ui::Font;
using ui::tr;

constexpr std::size_t kMaxListedPlayers = 10;
constexpr std::size_t kMaxErrorSize = 700;  // bytes; the log has the rest
constexpr float kMinCardWidth = 300;

// The width beside the rows, within the margins.
float free_width() { return ImGui::GetIO().DisplaySize.x - FormView::kWidth - 2 * ui::kMargin; }

void draw_preview_card(const Preview& preview) {
  if (preview.title.empty() || free_width() < kMinCardWidth) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float widest = std::max(ui::text_size(Font::kBody, preview.description + preview.error).x,
                                ui::text_size(Font::kTitle, preview.title).x);
  ui::begin_card("preview", {(FormView::kWidth + screen.x) / 2, screen.y - 32}, {0.5F, 1},
                 std::min(widest + 2 * ImGui::GetStyle().WindowPadding.x + 2, free_width()));
  ui::paragraph(preview.title, ui::kTextColor, Font::kTitle);
  if (!preview.description.empty()) ui::paragraph(preview.description, ui::kFaintColor);
  if (!preview.error.empty())
    ui::paragraph(std::string_view(preview.error).substr(0, kMaxErrorSize), ui::kAlarm);
  ImGui::End();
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
  explicit MenuScreen(const ScreenContext& context)
      : context_(context),
        file_(*context.settings),
        settings_(file_.settings()),
        pages_(settings_, form_, context.options, library_,
               list_modes(sibling_program("switchback-server"))) {
    SDL_StartTextInput();
    for (const ListedMode& mode : pages_.modes()) {
      for (const auto& [language, title] : mode.titles) ui::want_glyphs(title);
    }
  }
  ~MenuScreen() override { file_.save(); }

  void handle(const SDL_Event& event) override {
    if (event.type == SDL_DROPFILE) return take_dropped(event.drop.file);
    if (replay_) return run_replay([&] { replay_->handle(event); });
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
    if (event.type == SDL_KEYDOWN || event.type == SDL_MOUSEBUTTONDOWN ||
        event.type == SDL_CONTROLLERBUTTONDOWN)
      failure_.reset();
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
    poll_library();
    if (replay_) return run_replay([&] { replay_->advance(now); });
    if (launcher_) launcher_->advance(now);
    if (launcher_ && launcher_->over()) end_game();
    if (!launcher_) pages_.advance(now);
    if (drive() == nullptr) context_.audio_output.play({});
    if (drive() != nullptr && drive()->playing() && !joined_) on_joined();
  }

  Scene build_scene(double now, double aspect) override {
    if (replay_) return replay_->build_scene(now, aspect);
    if (drive() != nullptr && drive()->playing()) return drive()->build_scene(now, aspect);
    // Before the first frame the interface has no size.
    const double width = ImGui::GetIO().DisplaySize.x;
    const double covered = width > FormView::kWidth ? FormView::kWidth / width : 0.4;
    const Preview& preview = pages_.preview();
    if (auto scene = level_preview_.build_scene(preview.level, now, aspect, covered))
      return std::move(*scene);
    const std::string& vehicle = preview.level.empty() ? preview.vehicle : settings_.vehicle;
    return backdrop_.build_scene(vehicle, settings_.paint, now, aspect, covered);
  }

  void draw_ui() override {
    if (replay_) return run_replay([&] { replay_->draw_ui(); });
    if (launcher_) return launcher_->draw_ui();
    if (bindings_) {
      bindings_->draw();
      if (bindings_->closed()) bindings_.reset();
      return;
    }
    view_.draw(pages_.current(), form_);
    Preview preview = pages_.preview();
    if (preview.error.empty()) preview.error = level_preview_.error();
    draw_preview_card(failure_.value_or(preview));
    if (const ServerStatus* status = pages_.focused_server())
      draw_server_card(*status,
                       find_mode(pages_.modes(), status->info.mode).title(settings_.language));
    if (!file_.error_text().empty()) draw_error_card(file_.error_text());
  }

  void report(ClientStatus& status) const override {
    if (replay_) return replay_->report(status);
    if (launcher_) return launcher_->report(status);
    status["screen"] = "menu";
    status["preview"] = pages_.preview().title;
    if (failure_) status["error"] = failure_->error;
    for (const LibraryItem& item : library_.items())
      status["my_things"] += (status["my_things"].empty() ? "" : ", ") + item.name;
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

  void apply_requests(const MenuPages::Requests& requests) {
    apply_settings(settings_, context_.options);
    closed_ = closed_ || requests.quit;
    if (requests.edit_bindings) bindings_.emplace(context_.action_mapper);
    if (requests.replay) open_replay(*requests.replay);
    if (!requests.target) return;
    file_.save();
    joined_ = false;
    launcher_.emplace(context_, settings_, *requests.target);
  }

  void take_dropped(const std::string& path) {
    if (lower_case(std::filesystem::path(path).extension().string()) != ".sbrec") {
      library_.add(path);
      if (!launcher_) pages_.show_item(path);
    } else if (!launcher_) {
      open_replay(path);
    }
  }

  void poll_library() {
    const std::optional<Library::Outcome> outcome = library_.poll();
    if (!outcome) return;
    if (!outcome->error.empty()) fail(tr("menu.things.not_added"), outcome->error);
    if (!outcome->added.empty() && !launcher_) pages_.show_item(outcome->added);
  }

  void open_replay(const std::string& path) {
    context_.options.replay = path;
    const CameraKind own = std::exchange(context_.options.camera, CameraKind::kTrackside);
    run_replay([&] { replay_ = make_replay_screen(context_); });
    context_.options.camera = own;
  }

  // A damaged file leads back to the menu.
  void run_replay(const std::function<void()>& work) {
    try {
      work();
      if (!replay_->closed()) return;
    } catch (const std::runtime_error& error) {
      fail(tr("menu.replays.failed"), error.what());
    }
    replay_.reset();
    SDL_StartTextInput();
  }

  void fail(const std::string& title, const std::string& error) {
    log::error("{}", error);
    failure_ = {.title = title, .error = error};
  }

  void on_joined() {
    joined_ = true;
    if (const auto& address = launcher_->target().address) pages_.on_joined(*address);
    file_.save();
  }

  void end_game() {
    launcher_.reset();
    apply_settings(settings_, context_.options);  // which the pause menu may have changed
    library_.rescan();                            // for a tune that was saved
    SDL_StartTextInput();
  }

  ScreenContext context_;
  SettingsFile& file_;
  Settings& settings_;
  Form form_;
  FormView view_;
  Library library_{user_config_folder()};
  MenuPages pages_;
  MenuBackdrop backdrop_{library_};
  LevelPreview level_preview_;
  std::optional<Preview> failure_;  // shown until the next press
  std::unique_ptr<Screen> replay_;
  std::optional<ui::BindingsPage> bindings_;
  std::optional<GameLauncher> launcher_;
  bool joined_ = false;  // in this game
  bool closed_ = false;
};

}  // namespace

std::unique_ptr<Screen> make_menu_screen(const ScreenContext& context) {
  return std::make_unique<MenuScreen>(context);
}

}  // namespace switchback::desktop
