// Hands events to Dear ImGui, which looks once a frame and would miss what a slow frame hides.
#pragma once

#include <SDL_events.h>

#include <deque>
#include <optional>

namespace switchback::desktop::ui {

class InputQueue {
 public:
  void add(const SDL_Event& event);
  // Once a frame, after the backend has read the mouse. A key such as Backspace has a frame to
  // itself, and a click counts where it was made.
  void feed();

 private:
  std::deque<SDL_Event> typing_;
  std::optional<SDL_Point> clicked_at_;
};

}  // namespace switchback::desktop::ui
