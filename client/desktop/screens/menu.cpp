#include "client/desktop/screens/menu.h"

#include <SDL.h>
#include <imgui.h>

#include "client/desktop/audio/speakers.h"
#include "client/desktop/control/controls.h"
#include "client/desktop/platform/window.h"
#include "client/desktop/start/form_view.h"
#include "client/desktop/start/pages.h"
#include "client/desktop/start/settings_file.h"
#include "client/desktop/start/showroom.h"
#include "client/desktop/start/side_cards.h"
#include "client/desktop/ui/bindings_page.h"
#include "common/core/log.h"

namespace switchback::desktop {
namespace {

class Menu final : public Screen {
 public:
  Menu(const Desk& desk, SettingsFile& file)
      : desk_(desk),
        file_(file),
        settings_(file.settings()),
        pages_(settings_, form_, desk.options) {
    show();
  }
  ~Menu() override { file_.save(); }

  void handle(const SDL_Event& event) override {
    if (trip_) {
      trip_->handle(event);
      if (trip_->over()) end_trip();
      return;
    }
    if (bindings_) {
      bindings_->handle(event);
      if (bindings_->closed()) bindings_.reset();
      return;
    }
    const Page page = pages_.current();
    const bool typing = page.rows[form_.focus(page)].text != nullptr;
    for (const Action action : desk_.controls.handle(event)) {
      if (action == Action::kFullscreen && !typing) desk_.window.toggle_fullscreen();
    }
    view_.handle(event, page, form_);
    form_.handle(event, page);
    carry_out(pages_.take_wishes());
  }

  void advance(double now) override {
    if (trip_) trip_->advance(now);
    if (trip_ && trip_->over()) end_trip();
    if (!trip_) pages_.advance(now);
    if (drive() == nullptr) desk_.speakers.play({});
    if (drive() != nullptr && drive()->playing() && !joined_) note_joined();
  }

  Scene compose(double now, double aspect) override {
    if (drive() != nullptr && drive()->playing()) return drive()->compose(now, aspect);
    // Before the first frame the interface has no size.
    const double width = ImGui::GetIO().DisplaySize.x;
    const double covered = width > FormView::kWidth ? FormView::kWidth / width : 0.4;
    return showroom_.compose(exhibit(), now, aspect, covered);
  }

  void draw_interface() override {
    if (trip_) {
      trip_->draw_interface();
      return;
    }
    if (bindings_) {
      bindings_->draw();
      if (bindings_->closed()) bindings_.reset();
      return;
    }
    view_.draw(pages_.current(), form_);
    draw_vehicle_card(exhibit());
    if (const ServerStatus* status = pages_.focused_server()) draw_server_card(*status);
    if (!file_.trouble().empty()) draw_trouble_card(file_.trouble());
  }

  bool closed() const override { return closed_; }
  bool playing() const override { return true; }
  bool failed() const override { return trip_ && trip_->failed(); }

 private:
  Screen* drive() const { return trip_ ? trip_->drive() : nullptr; }
  std::string exhibit() const { return settings_.spectate ? "" : settings_.vehicle; }

  static void show() {
    SDL_StartTextInput();
    log::info("showing the menu");
  }

  void carry_out(const Pages::Wishes& wishes) {
    desk_.options.language = settings_.language;
    desk_.options.quality = settings_.quality;
    desk_.options.volume = settings_.volume;
    desk_.options.aids_off = settings_.aids_off;
    closed_ = closed_ || wishes.quit;
    if (wishes.controls) bindings_.emplace(desk_.controls);
    if (!wishes.destination) return;
    file_.save();
    joined_ = false;
    trip_.emplace(desk_, settings_, *wishes.destination);
  }

  void note_joined() {
    joined_ = true;
    if (const auto& address = trip_->destination().address) pages_.note_joined(*address);
    file_.save();
  }

  void end_trip() {
    trip_.reset();
    show();
  }

  Desk desk_;
  SettingsFile& file_;
  Settings& settings_;
  Form form_;
  FormView view_;
  Pages pages_;
  Showroom showroom_;
  std::optional<ui::BindingsPage> bindings_;
  std::optional<Trip> trip_;
  bool joined_ = false;  // on this trip
  bool closed_ = false;
};

}  // namespace

std::unique_ptr<Screen> make_menu(const Desk& desk, SettingsFile& settings) {
  return std::make_unique<Menu>(desk, settings);
}

}  // namespace switchback::desktop
