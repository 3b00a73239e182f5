#include "client/desktop/render/render_thread.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <utility>

#include "client/desktop/render/renderer.h"
#include "client/desktop/render/screenshot.h"
#include "common/core/log.h"

namespace switchback::desktop {
namespace {

Detail choose_detail(Quality quality) {
  const std::string_view driver = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  const auto named = [&](std::string_view word) { return driver.find(word) != driver.npos; };
  const bool software = named("llvmpipe") || named("softpipe") || named("Software");
  const bool low = quality == Quality::kLow || (quality == Quality::kAuto && software);
  log::info("drawing at {} quality with {}", low ? "low" : "high", driver);
  return low ? kLowDetail : kHighDetail;
}

// Dear ImGui's half of the drawing.
class InterfacePass {
 public:
  InterfacePass() { ImGui_ImplOpenGL3_Init("#version 330 core"); }
  InterfacePass(const InterfacePass&) = delete;
  InterfacePass& operator=(const InterfacePass&) = delete;
  ~InterfacePass() { ImGui_ImplOpenGL3_Shutdown(); }

  static void draw(const Picture& picture) {
    glActiveTexture(GL_TEXTURE0);
    if (picture.fonts_changed) upload_fonts(*picture.interface);
    ImGui_ImplOpenGL3_RenderDrawData(picture.interface);
  }

 private:
  // Also mends the frame's commands, which were recorded before the fonts had a texture.
  static void upload_fonts(const ImDrawData& frame) {
    // Only the texture is made anew, since the backend would keep the sizes of buffers that it
    // lost.
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    // The first time, this makes the buffers and the texture.
    ImGui_ImplOpenGL3_NewFrame();
    if (ImGui::GetIO().Fonts->TexID == nullptr) ImGui_ImplOpenGL3_CreateFontsTexture();
    for (int list = 0; list < frame.CmdListsCount; ++list) {
      for (ImDrawCmd& command : frame.CmdLists[list]->CmdBuffer) {
        if (command.TextureId == nullptr) command.TextureId = ImGui::GetIO().Fonts->TexID;
      }
    }
  }
};

}  // namespace

RenderThread::RenderThread(const Window& window, Quality quality)
    : thread_([this, &window, quality] {
        try {
          serve(window, quality);
        } catch (...) {
          const std::scoped_lock lock(mutex_);
          failure_ = std::current_exception();
        }
        changed_.notify_all();
      }) {}

RenderThread::~RenderThread() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

bool RenderThread::wait_until_idle(std::chrono::microseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return idle_ || failure_; });
  if (failure_) std::rethrow_exception(failure_);
  return idle_;
}

void RenderThread::draw(Picture picture) {
  const std::scoped_lock lock(mutex_);
  next_ = std::move(picture);
  idle_ = false;
  changed_.notify_all();
}

void RenderThread::serve(const Window& window, Quality quality) {
  const CurrentContext context(window);
  Renderer renderer(choose_detail(quality));
  const InterfacePass interface;
  while (const std::optional<Picture> picture = take()) {
    renderer.draw(picture->scene, picture->size);
    InterfacePass::draw(*picture);
    if (!picture->screenshot.empty()) save_screenshot(picture->screenshot, picture->size);
    window.swap_buffers();
  }
}

std::optional<Picture> RenderThread::take() {
  std::unique_lock lock(mutex_);
  idle_ = true;
  changed_.notify_all();
  changed_.wait(lock, [this] { return next_ || stopping_; });
  return std::exchange(next_, std::nullopt);
}

}  // namespace switchback::desktop
