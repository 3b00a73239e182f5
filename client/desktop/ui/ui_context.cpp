#include "client/desktop/ui/ui_context.h"

#include <SDL.h>
#include <backends/imgui_impl_sdl.h>

#include <algorithm>
#include <cmath>

#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

// Pixels to a UI unit. In eighths, so that a resize does not remake the fonts each frame.
float scale_for(Size pixels) {
  const double fit = std::min(pixels.height / 720.0, pixels.width / 1100.0);
  return static_cast<float>(std::clamp(std::floor(fit * 8) / 8, 0.5, 4.0));
}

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

UiContext& current() { return *static_cast<UiContext*>(ImGui::GetIO().UserData); }

}  // namespace

const Catalog& catalog() { return current().catalog_; }

void want_glyphs(std::string_view text) { current().fonts_.want(text); }

UiContext::UiContext(const Window& window, Language language) : catalog_(language) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().UserData = this;
  ImGui::GetIO().ConfigDragClickToInputText = true;  // slow frames would hide a double click
  apply_style();
  ImGui_ImplSDL2_InitForOpenGL(window.handle(), nullptr);
}

UiContext::~UiContext() {
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

void UiContext::set_language(Language language) {
  if (language != catalog_.language()) catalog_ = Catalog(language);
}

const ActionMapper* UiContext::action_mapper() { return current().action_mapper_; }

// Dear ImGui reads input once a frame, and would miss some of what comes during a slow one.
void UiContext::handle(const SDL_Event& event) {
  if (event.type == SDL_TEXTINPUT) fonts_.want(event.text.text);
  // Dear ImGui repeats a held key by itself.
  if (event.type == SDL_KEYDOWN && event.key.repeat != 0) return;
  if (event.type == SDL_MOUSEBUTTONDOWN || (event.type == SDL_MOUSEBUTTONUP && !clicked_at_)) {
    clicked_at_ = {event.button.x, event.button.y};
  }
  const bool in_field = ImGui::GetIO().WantTextInput || !typing_.empty();
  const bool typed = is_key(event) || event.type == SDL_TEXTINPUT;
  (in_field && typed) ? typing_.push_back(event) : pass_on(event);
}

// After the backend has read the mouse. A key such as Backspace has a frame to itself, and a click
// counts where it was made.
void UiContext::feed_queued_input() {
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

bool UiContext::begin_frame(Size pixels) {
  const float scale = scale_for(pixels);
  const bool rebuilt =
      fonts_.refresh(scale, catalog_, static_cast<double>(SDL_GetTicks64()) / 1000);

  ImGui_ImplSDL2_NewFrame();
  feed_queued_input();
  ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsMousePosValid()) {
    const float units = io.DisplayFramebufferScale.x / scale;
    io.MousePos = {io.MousePos.x * units, io.MousePos.y * units};
  }
  io.DisplaySize = {static_cast<float>(pixels.width) / scale,
                    static_cast<float>(pixels.height) / scale};
  io.DisplayFramebufferScale = {scale, scale};
  ImGui::NewFrame();
  return rebuilt;
}

ImDrawData* UiContext::end_frame() {
  ImGui::Render();
  return ImGui::GetDrawData();
}

}  // namespace switchback::desktop::ui
