#include "client/desktop/render/render_thread.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <utility>

#include "client/desktop/render/renderer.h"
#include "client/desktop/render/screenshot.h"
#include "common/core/assert.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace {

QualitySettings choose_settings(Quality quality) {
  const std::string_view driver = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  const auto named = [&](std::string_view word) { return driver.find(word) != driver.npos; };
  const bool software = named("llvmpipe") || named("softpipe") || named("Software");
  const bool low = quality == Quality::kLow || (quality == Quality::kAuto && software);
  log::info("drawing at {} quality with {}", low ? "low" : "high", driver);
  return low ? kLowQuality : kHighQuality;
}

// Dear ImGui's half of the drawing.
class UiPass {
 public:
  UiPass() { ImGui_ImplOpenGL3_Init("#version 330 core"); }
  UiPass(const UiPass&) = delete;
  UiPass& operator=(const UiPass&) = delete;
  ~UiPass() { ImGui_ImplOpenGL3_Shutdown(); }

  static void draw(const RenderFrame& frame) {
    glActiveTexture(GL_TEXTURE0);
    if (frame.fonts_changed) upload_fonts(*frame.ui);
    ImGui_ImplOpenGL3_RenderDrawData(frame.ui);
  }

 private:
  // Also patches the frame's commands, which were recorded before the fonts had a texture.
  static void upload_fonts(const ImDrawData& frame) {
    // Only the texture is made anew, since the backend would keep the sizes of lost buffers.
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
          run(window, quality);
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

bool RenderThread::wait_until_idle(std::chrono::microseconds timeout) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [this] { return idle_ || failure_; });
  if (failure_) std::rethrow_exception(failure_);
  return idle_;
}

void RenderThread::draw(RenderFrame frame) {
  const std::scoped_lock lock(mutex_);
  SB_ASSERT(idle_);
  next_ = std::move(frame);
  idle_ = false;
  changed_.notify_all();
}

void RenderThread::run(const Window& window, Quality quality) {
  const CurrentContext context(window);
  Renderer renderer(choose_settings(quality));
  const UiPass ui;
  while (const std::optional<RenderFrame> frame = wait_for_frame()) {
    renderer.draw(frame->scene, frame->size);
    UiPass::draw(*frame);
    if (!frame->screenshot.empty()) save_screenshot(frame->screenshot, frame->size);
    window.swap_buffers();
  }
}

std::optional<RenderFrame> RenderThread::wait_for_frame() {
  std::unique_lock lock(mutex_);
  idle_ = true;
  changed_.notify_all();
  changed_.wait(lock, [this] { return next_ || stopping_; });
  return std::exchange(next_, std::nullopt);
}

}  // namespace switchback::desktop
