#include "client/desktop/ui/ui_context.h"

#include <SDL.h>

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
  input_.emplace(window.handle());
}

UiContext::~UiContext() {
  input_.reset();
  ImGui::DestroyContext();
}

void UiContext::set_language(Language language) {
  if (language != catalog_.language()) catalog_ = Catalog(language);
}

const ActionMapper* UiContext::action_mapper() { return current().action_mapper_; }

void UiContext::handle(const SDL_Event& event) {
  if (event.type == SDL_TEXTINPUT) fonts_.want(event.text.text);
  input_->handle(event);
}

bool UiContext::begin_frame(Size pixels) {
  const float scale = scale_for(pixels);
  const bool rebuilt =
      fonts_.refresh(scale, catalog_, static_cast<double>(SDL_GetTicks64()) / 1000);

  input_->begin_frame(scale);
  ImGuiIO& io = ImGui::GetIO();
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
