#include "client/desktop/ui/imgui_input.h"

#include <imgui.h>
#include <imgui_internal.h>
#if IMGUI_VERSION_NUM < 18700
#include <backends/imgui_impl_sdl.h>
#else
#include <backends/imgui_impl_sdl2.h>
#endif

#include <algorithm>

namespace switchback::desktop::ui {

ImGuiInput::ImGuiInput(SDL_Window* window) { ImGui_ImplSDL2_InitForOpenGL(window, nullptr); }
ImGuiInput::~ImGuiInput() { ImGui_ImplSDL2_Shutdown(); }

#if IMGUI_VERSION_NUM < 18700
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

// Dear ImGui reads input once a frame, and would miss some of what comes during a slow one.
void ImGuiInput::handle(const SDL_Event& event) {
  // Dear ImGui repeats a held key by itself.
  if (event.type == SDL_KEYDOWN && event.key.repeat != 0) return;
  if (event.type == SDL_MOUSEBUTTONDOWN || (event.type == SDL_MOUSEBUTTONUP && !clicked_at_)) {
    clicked_at_ = {event.button.x, event.button.y};
  }
  const bool in_field = ImGui::GetIO().WantTextInput || !typing_.empty();
  const bool typed = is_key(event) || event.type == SDL_TEXTINPUT;
  (in_field && typed) ? typing_.push_back(event) : pass_on(event);
}

// A click counts where it was made, and a key such as Backspace has a frame to itself.
void ImGuiInput::begin_frame(float scale) {
  ImGui_ImplSDL2_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  if (clicked_at_) {
    io.MousePos = {static_cast<float>(clicked_at_->x), static_cast<float>(clicked_at_->y)};
    clicked_at_.reset();
  }
  if (ImGui::IsMousePosValid()) {
    const float units = io.DisplayFramebufferScale.x / scale;
    io.MousePos = {io.MousePos.x * units, io.MousePos.y * units};
  }
  for (bool first = true; !typing_.empty(); first = false) {
    const bool command = is_command(typing_.front());
    if (command && !first) return;
    pass_on(typing_.front());
    typing_.pop_front();
    if (command) return;
  }
}

void ImGuiInput::forget_tab() { ImGui::GetIO().KeysDown[SDL_SCANCODE_TAB] = false; }

#else

// NOLINTNEXTLINE(*-to-static)
void ImGuiInput::handle(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

// The backend queues the mouse's positions in the window's units.
void ImGuiInput::begin_frame(float scale) {
  ImGui_ImplSDL2_NewFrame();
  const float units = ImGui::GetIO().DisplayFramebufferScale.x / scale;
  ImGuiContext& context = *ImGui::GetCurrentContext();
  for (ImGuiInputEvent& event : context.InputEventsQueue) {
    if (event.Type != ImGuiInputEventType_MousePos || event.EventId < first_unscaled_event_ ||
        event.MousePos.PosX == -FLT_MAX)
      continue;
    event.MousePos.PosX *= units;
    event.MousePos.PosY *= units;
  }
  first_unscaled_event_ = context.InputEventsNextEventId;
}

void ImGuiInput::forget_tab() {
  ImVector<ImGuiInputEvent>& queue = ImGui::GetCurrentContext()->InputEventsQueue;
  const auto is_tab = [](const ImGuiInputEvent& event) {
    return event.Type == ImGuiInputEventType_Key && event.Key.Key == ImGuiKey_Tab && event.Key.Down;
  };
  queue.shrink(
      static_cast<int>(std::remove_if(queue.begin(), queue.end(), is_tab) - queue.begin()));
}

#endif

}  // namespace switchback::desktop::ui
