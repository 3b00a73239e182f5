#include "client/desktop/ui/ui_context.h"

#include <SDL.h>
#include <backends/imgui_impl_sdl.h>

#include <algorithm>
#include <cmath>

#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

// In eighths, so that dragging the window's edge does not remake the fonts for every frame.
float scale_for(Size pixels) {
  const double fit = std::min(pixels.height / 720.0, pixels.width / 1100.0);
  return static_cast<float>(std::clamp(std::floor(fit * 8) / 8, 0.5, 4.0));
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

void UiContext::handle(const SDL_Event& event) {
  if (event.type == SDL_TEXTINPUT) want_glyphs(event.text.text);
  current().input_.add(event);
}

bool UiContext::begin_frame(Size pixels) {
  scale_ = scale_for(pixels);
  const bool rebuilt =
      fonts_.refresh(scale_, catalog_, static_cast<double>(SDL_GetTicks64()) / 1000);

  ImGui_ImplSDL2_NewFrame();
  input_.feed();
  ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsMousePosValid()) {
    const float units = io.DisplayFramebufferScale.x / scale_;
    io.MousePos = {io.MousePos.x * units, io.MousePos.y * units};
  }
  io.DisplaySize = {static_cast<float>(pixels.width) / scale_,
                    static_cast<float>(pixels.height) / scale_};
  io.DisplayFramebufferScale = {scale_, scale_};
  ImGui::NewFrame();
  return rebuilt;
}

ImDrawData* UiContext::end_frame() {
  ImGui::Render();
  return ImGui::GetDrawData();
}

}  // namespace switchback::desktop::ui
