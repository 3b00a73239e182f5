// The one window, and its OpenGL 3.3 context.
#pragma once

#include <memory>
#include <optional>

#include "client/desktop/platform/size.h"

struct SDL_Window;

namespace switchback::desktop {

class Window {
 public:
  // Without a size, it takes one that suits the display. Throws when there is no display or no
  // OpenGL 3.3.
  explicit Window(std::optional<Size> size);

  SDL_Window* handle() const { return window_.get(); }
  // In pixels, which on a dense display outnumber the window's own units.
  Size pixel_size() const;
  bool minimized() const;
  void toggle_fullscreen() const;
  void swap_buffers() const;

 private:
  friend class CurrentContext;

  struct Video {
    Video();
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video();
  };

  Video video_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  std::unique_ptr<void, void (*)(void*)> context_;
};

// Gives the window's context to the calling thread for as long as it lives.
class CurrentContext {
 public:
  explicit CurrentContext(const Window& window);
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;
  ~CurrentContext();

 private:
  SDL_Window* window_;
};

}  // namespace switchback::desktop
