// The menu over a game: resume, restart, change vehicle, settings and leave.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include "client/desktop/screens/screen.h"
#include "client/desktop/session/client_session.h"
#include "client/desktop/ui/bindings_page.h"
#include "client/desktop/ui/form.h"
#include "client/desktop/ui/form_view.h"

namespace switchback::desktop {

// It asks the server to stop time for as long as it lives. The session outlives it.
class PauseMenu {
 public:
  enum class Outcome : std::uint8_t { kResume, kLeave };

  PauseMenu(const ScreenContext& context, ClientSession& session);
  PauseMenu(const PauseMenu&) = delete;
  PauseMenu& operator=(const PauseMenu&) = delete;
  ~PauseMenu();

  // Returns how it ends, if this event ends it.
  std::optional<Outcome> handle(const SDL_Event& event);
  void draw();
  bool is_typing() {
    const FormPage shown = page();
    return shown.rows[form_.focus(shown)].text != nullptr;
  }
  // Whether the player has asked for the list of controls since the last call.
  bool take_help_request() { return std::exchange(wants_help_, false); }

 private:
  enum class PageId : std::uint8_t { kHome, kVehicles, kSettings };

  FormPage page();
  FormPage home_page();
  FormPage vehicles_page();
  void open(PageId page, std::size_t row);

  ScreenContext context_;
  ClientSession& session_;
  Form form_;
  FormView view_;
  PageId page_id_ = PageId::kHome;
  std::size_t home_row_ = 0;  // to go back to
  std::optional<ui::BindingsPage> bindings_;
  bool wants_help_ = false;
  std::optional<Outcome> outcome_;
};

}  // namespace switchback::desktop
