#include "client/desktop/screens/pause_menu.h"

#include <SDL.h>
#include <algorithm>
#include "client/desktop/input/action_mapper.h"
#include "client/desktop/platform/window.h"
#include "client/desktop/screens/settings_page.h"
#include "client/desktop/settings/settings_file.h"
#include "client/desktop/ui/form_rows.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop {

using ui::tr;

PauseMenu::PauseMenu(const ScreenContext& context, ClientSession& session)
    : context_(context), session_(session) {
  session_.replica().ask_for_pause(true);
}

PauseMenu::~PauseMenu() {
  session_.replica().ask_for_pause(false);
  if (context_.settings != nullptr) context_.settings->save();
}

std::optional<PauseMenu::Outcome> PauseMenu::handle(const SDL_Event& event) {
  if (bindings_) {
    bindings_->handle(event);
    if (bindings_->closed()) bindings_.reset();
    return std::nullopt;
  }
  // The button that opened it closes it. For a key, that is the form's own Esc.
  for (const Action action : context_.action_mapper.handle(event)) {
    if (action == Action::kQuit && event.type != SDL_KEYDOWN) return Outcome::kResume;
    if (action == Action::kFullscreen && !is_typing()) context_.window.toggle_fullscreen();
  }
  const FormPage shown = page();
  view_.handle(event, shown, form_);
  form_.handle(event, shown);
  // An address that is half typed must get no telemetry.
  if (context_.settings != nullptr && !is_typing())
    apply_settings(context_.settings->settings(), context_.options);
  return outcome_;
}

void PauseMenu::draw() {
  if (bindings_ && bindings_->closed()) bindings_.reset();
  bindings_ ? bindings_->draw() : view_.draw(page(), form_);
}

FormPage PauseMenu::page() {
  if (page_id_ == PageId::kHome) return home_page();
  const auto edit_bindings = [this] { bindings_.emplace(context_.action_mapper); };
  return with_back_row(page_id_ == PageId::kVehicles
                           ? vehicles_page()
                           : settings_page(context_.settings->settings(), edit_bindings),
                       [this] { open(PageId::kHome, home_row_); });
}

FormPage PauseMenu::home_page() {
  Replica& replica = session_.replica();
  const auto resume = [this] { outcome_ = Outcome::kResume; };
  std::vector<FormRow> rows{{.label = tr("menu.pause.resume"), .primary = true, .accept = resume},
                            {.label = tr("menu.pause.restart"), .accept = [&replica, resume] {
                               replica.restart();
                               resume();
                             }}};
  if (!session_.spectating()) {
    const auto offered = replica.offered_vehicles();
    const auto own = static_cast<std::size_t>(
        std::ranges::find(offered, context_.options.replica.vehicle) - offered.begin());
    rows.push_back(
        {.label = tr("menu.pause.vehicle"),
         .accept = [this, row = own < offered.size() ? own : 0] { open(PageId::kVehicles, row); }});
  }
  if (context_.settings != nullptr) {
    rows.push_back(
        {.label = tr("menu.home.settings"), .accept = [this] { open(PageId::kSettings, 0); }});
  }
  rows.push_back({.label = tr("menu.pause.help"), .accept = [this] { wants_help_ = true; }});
  rows.push_back({.heading = " ",
                  .label = context_.options.menu ? tr("menu.pause.leave") : tr("notice.quit"),
                  .accept = [this] { outcome_ = Outcome::kLeave; }});
  return {replica.is_paused() ? tr("menu.pause.paused") : tr("menu.pause.running"), std::move(rows),
          resume};
}

FormPage PauseMenu::vehicles_page() {
  FormPage page{tr("menu.pause.vehicle")};
  for (const std::string& name : session_.replica().offered_vehicles()) {
    page.rows.push_back({.label = vehicle_title(ui::catalog(), name),
                         .help = vehicle_description(ui::catalog(), name),
                         .accept = [this, name] {
                           session_.replica().change_vehicle(name);
                           context_.options.replica.vehicle = name;  // for a reconnect
                           outcome_ = Outcome::kResume;
                         }});
  }
  return page;
}

void PauseMenu::open(PageId page, std::size_t row) {
  if (page_id_ == PageId::kHome) home_row_ = form_.wanted_row();
  page_id_ = page;
  form_.focus_on(row);
}

}  // namespace switchback::desktop
