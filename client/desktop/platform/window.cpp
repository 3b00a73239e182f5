#include "client/desktop/platform/window.h"

#include <SDL.h>
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

namespace switchback::desktop {
namespace {

constexpr std::string_view kNoDisplay =
    "there is no display to open a window on. Start the client from a desktop, or set "
    "SDL_VIDEODRIVER=offscreen to draw without one";

[[noreturn]] void fail(std::string_view reason) {
  throw std::runtime_error(fmt::format("{} ({})", reason, SDL_GetError()));
}

Size fitting_size() {
  SDL_Rect display{0, 0, 1280, 720};
  SDL_GetDisplayUsableBounds(0, &display);
  const int height = std::min({std::max(720, display.h * 2 / 3), display.h, display.w * 9 / 16});
  return {height * 16 / 9, height};
}

SDL_Window* open_window(Size size) {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) {
    SDL_GL_SetAttribute(channel, 8);
  }
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  return SDL_CreateWindow("Switchback", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width,
                          size.height,
                          SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
}

}  // namespace

Window::Video::Video() {
  SDL_SetHint(SDL_HINT_IME_SHOW_UI, "1");  // or Chinese is typed with no list of candidates
  if (SDL_Init(SDL_INIT_VIDEO) != 0) fail(kNoDisplay);
  // SDL falls back on drivers that show nothing, which nobody wants unless they asked.
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  const char* asked = SDL_GetHint(SDL_HINT_VIDEODRIVER);
  if ((driver == "offscreen" || driver == "dummy") && (asked == nullptr || *asked == '\0')) {
    SDL_Quit();
    throw std::runtime_error(std::string(kNoDisplay));
  }
}

Window::Video::~Video() { SDL_Quit(); }

Window::Window(std::optional<Size> size)
    : window_(open_window(size.value_or(fitting_size())), SDL_DestroyWindow),
      context_(window_ ? SDL_GL_CreateContext(handle()) : nullptr, SDL_GL_DeleteContext) {
  if (!context_) fail("the client needs OpenGL 3.3, which this display's driver does not offer");
  SDL_SetWindowMinimumSize(handle(), 320, 180);
  SDL_GL_MakeCurrent(handle(), nullptr);
}

Size Window::pixel_size() const {
  Size size;
  SDL_GL_GetDrawableSize(handle(), &size.width, &size.height);
  return {std::max(size.width, 1), std::max(size.height, 1)};
}

bool Window::minimized() const {
  return (SDL_GetWindowFlags(handle()) & SDL_WINDOW_MINIMIZED) != 0;
}

void Window::toggle_fullscreen() const {
  const bool full = (SDL_GetWindowFlags(handle()) & SDL_WINDOW_FULLSCREEN) != 0;
  SDL_SetWindowFullscreen(handle(), full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void Window::swap_buffers() const { SDL_GL_SwapWindow(handle()); }

CurrentContext::CurrentContext(const Window& window) : window_(window.handle()) {
  if (SDL_GL_MakeCurrent(window_, window.context_.get()) != 0) fail("cannot draw in the window");
  SDL_GL_SetSwapInterval(1);
}

CurrentContext::~CurrentContext() { SDL_GL_MakeCurrent(window_, nullptr); }

}  // namespace switchback::desktop
