#include "client/desktop/ui/interface.h"

#include <backends/imgui_impl_sdl.h>

#include <algorithm>
#include <cmath>

#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/words.h"

namespace switchback::desktop::ui {
namespace {

// In eighths, so that dragging the window's edge does not remake the fonts for every frame.
float scale_for(Size pixels) {
  const double fit = std::min(pixels.height / 720.0, pixels.width / 1100.0);
  return static_cast<float>(std::clamp(std::floor(fit * 8) / 8, 0.5, 4.0));
}

}  // namespace

const Catalog& words() { return *static_cast<const Catalog*>(ImGui::GetIO().UserData); }

Interface::Interface(const Window& window, Language language) : catalog_(language) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().UserData = &catalog_;
  apply_style();
  ImGui_ImplSDL2_InitForOpenGL(window.handle(), nullptr);
}

Interface::~Interface() {
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

void Interface::set_language(Language language) {
  if (language != catalog_.language()) catalog_ = Catalog(language);
}

void Interface::handle(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

bool Interface::begin_frame(Size pixels) {
  const bool rescaled = scale_for(pixels) != scale_;
  scale_ = scale_for(pixels);
  if (rescaled) load_fonts(scale_);

  ImGui_ImplSDL2_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsMousePosValid()) {
    const float units = io.DisplayFramebufferScale.x / scale_;
    io.MousePos = {io.MousePos.x * units, io.MousePos.y * units};
  }
  io.DisplaySize = {static_cast<float>(pixels.width) / scale_,
                    static_cast<float>(pixels.height) / scale_};
  io.DisplayFramebufferScale = {scale_, scale_};
  ImGui::NewFrame();
  return rescaled;
}

ImDrawData* Interface::end_frame() {
  ImGui::Render();
  return ImGui::GetDrawData();
}

}  // namespace switchback::desktop::ui
