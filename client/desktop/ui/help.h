// The overlay that lists the present bindings, and leads to the page that changes them.
#pragma once

#include <optional>

#include "client/desktop/control/action.h"
#include "client/desktop/ui/bindings_page.h"

namespace switchback::desktop::ui {

class Help {
 public:
  // `has_menu` is whether leaving goes to the menu, and does not quit.
  Help(Controls& controls, bool has_menu) : controls_(controls), has_menu_(has_menu) {}

  void toggle();
  bool is_open() const { return open_; }
  // Returns whether it took the event. Keys still drive under the list, but not under the page.
  bool handle(const SDL_Event& event);
  // Bindings are listed by what they do for `role`.
  void draw(Role role);
  bool wants_to_leave() const { return wants_to_leave_; }

 private:
  void draw_buttons(ImVec2 left);

  Controls& controls_;
  bool has_menu_;
  bool open_ = false;
  bool wants_to_leave_ = false;
  std::optional<BindingsPage> page_;
};

}  // namespace switchback::desktop::ui
