// The page that rebinds keys, buttons and axes, and sets dead zones. Every change is saved.
#pragma once

#include <cstddef>

#include "client/desktop/input/action_mapper.h"
#include "client/desktop/ui/dialog.h"

namespace switchback::desktop::ui {

// It works by the mouse, the arrow keys and Enter, or a gamepad's d-pad and A.
class BindingsPage {
 public:
  explicit BindingsPage(ActionMapper& action_mapper) : action_mapper_(action_mapper) {}

  // Also passes the event to the action mapper.
  void handle(const SDL_Event& event);
  void draw();
  bool closed() const { return closed_; }

 private:
  void move(int down, int right);
  void choose(std::size_t row, std::size_t column);
  void draw_table(ImVec2 at, ImVec2 size);
  void draw_row(std::size_t row, ImVec2 at);
  void draw_axes(ImVec2 at);

  ActionMapper& action_mapper_;
  // The focus. Rows are the actions, then the sliders, then the two buttons.
  std::size_t row_ = 0;
  std::size_t column_ = 0;
  bool scroll_to_focus_ = false;
  bool confirming_ = false;
  bool closed_ = false;
};

}  // namespace switchback::desktop::ui
