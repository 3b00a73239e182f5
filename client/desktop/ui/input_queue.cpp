#include "client/desktop/ui/input_queue.h"

#include <backends/imgui_impl_sdl.h>
#include <imgui.h>

#include <algorithm>

namespace switchback::desktop::ui {
namespace {

bool is_key(const SDL_Event& event) { return event.type == SDL_KEYDOWN || event.type == SDL_KEYUP; }

// Whether it presses a key that a field acts on, as opposed to one that only makes text.
bool is_command(const SDL_Event& event) {
  if (event.type != SDL_KEYDOWN) return false;
  const int key = event.key.keysym.scancode;
  const bool letter = key <= SDL_SCANCODE_Z || key == SDL_SCANCODE_SPACE;
  if (letter) return (event.key.keysym.mod & KMOD_CTRL) != 0;
  const auto& known = ImGui::GetIO().KeyMap;
  return std::ranges::find(known, key) != std::end(known);
}

void pass_on(const SDL_Event& event) {
  ImGui_ImplSDL2_ProcessEvent(&event);
  if (!is_key(event)) return;
  // The backend takes those that are held by now.
  ImGui::GetIO().KeyCtrl = (event.key.keysym.mod & KMOD_CTRL) != 0;
  ImGui::GetIO().KeyShift = (event.key.keysym.mod & KMOD_SHIFT) != 0;
}

}  // namespace

void InputQueue::add(const SDL_Event& event) {
  // Dear ImGui repeats a held key by itself.
  if (event.type == SDL_KEYDOWN && event.key.repeat != 0) return;
  if (event.type == SDL_MOUSEBUTTONDOWN || (event.type == SDL_MOUSEBUTTONUP && !clicked_at_)) {
    clicked_at_ = {event.button.x, event.button.y};
  }
  const bool in_field = ImGui::GetIO().WantTextInput || !typing_.empty();
  const bool typed = is_key(event) || event.type == SDL_TEXTINPUT;
  in_field&& typed ? typing_.push_back(event) : pass_on(event);
}

void InputQueue::feed() {
  if (clicked_at_) {
    ImGui::GetIO().MousePos = {static_cast<float>(clicked_at_->x),
                               static_cast<float>(clicked_at_->y)};
    clicked_at_.reset();
  }
  for (bool first = true; !typing_.empty(); first = false) {
    const bool command = is_command(typing_.front());
    if (command && !first) return;
    pass_on(typing_.front());
    typing_.pop_front();
    if (command) return;
  }
}

}  // namespace switchback::desktop::ui
