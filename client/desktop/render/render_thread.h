// Draws frames on a thread of its own, so that a slow frame delays no tick and no key press.
#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "client/desktop/platform/window.h"
#include "client/desktop/render/quality.h"
#include "client/desktop/scene/scene.h"

struct ImDrawData;

namespace switchback::desktop {

struct RenderFrame {
  Scene scene;
  Size size;  // the window's, in pixels
  // Dear ImGui's, which must start no frame and change no font until the thread is idle again.
  ImDrawData* ui = nullptr;
  bool fonts_changed = false;
  std::string screenshot;  // a PNG file to save it to, if not empty
};

class RenderThread {
 public:
  // Dear ImGui's context and the window outlive this.
  RenderThread(const Window& window, Quality quality);
  ~RenderThread();

  // Whether it became ready for a picture in time. Throws whatever stopped the thread.
  bool wait_until_idle(std::chrono::microseconds timeout);
  void draw(RenderFrame frame);

 private:
  void run(const Window& window, Quality quality);
  // Becomes idle until there is a picture, or nothing when the thread should end.
  std::optional<RenderFrame> wait_for_frame();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<RenderFrame> next_;
  bool idle_ = false;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace switchback::desktop
