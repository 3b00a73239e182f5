// Gives SDL's events to Dear ImGui. All that differs between its versions 1.86 and 1.90 is here.
#pragma once

#include <SDL_events.h>

#include <deque>
#include <optional>

namespace switchback::desktop::ui {

// Within the life of Dear ImGui's context.
class ImGuiInput {
 public:
  explicit ImGuiInput(SDL_Window* window);
  ImGuiInput(const ImGuiInput&) = delete;
  ImGuiInput& operator=(const ImGuiInput&) = delete;
  ~ImGuiInput();

  void handle(const SDL_Event& event);
  // `scale` is in pixels to a UI unit.
  void begin_frame(float scale);
  // Takes back a press of Tab that the next frame would see.
  static void forget_tab();

 private:
  // 1.86 has no queue of its own.
  std::deque<SDL_Event> typing_;
  std::optional<SDL_Point> clicked_at_;
  [[maybe_unused]] unsigned first_unscaled_event_ = 0;
};

}  // namespace switchback::desktop::ui
