// The overlay that lists the present bindings, and leads to the page that changes them.
#pragma once

#include <optional>

#include "client/desktop/ui/bindings_page.h"

namespace switchback::desktop::ui {

class HelpOverlay {
 public:
  // `has_menu` is whether leaving goes to the menu, and does not quit.
  HelpOverlay(ActionMapper& action_mapper, bool has_menu)
      : action_mapper_(action_mapper), has_menu_(has_menu) {}

  void toggle() { open_ = !open_; }
  bool is_open() const { return open_; }
  // Returns whether it took the event. Keys still drive under the list, but not under the page.
  bool handle(const SDL_Event& event);
  // Bindings are listed by what they do for `scheme`.
  void draw(ControlScheme scheme);
  bool wants_to_leave() const { return wants_to_leave_; }

 private:
  void draw_buttons(ImVec2 left);

  ActionMapper& action_mapper_;
  bool has_menu_;
  bool open_ = false;
  bool wants_to_leave_ = false;
  std::optional<BindingsPage> page_;
};

}  // namespace switchback::desktop::ui
