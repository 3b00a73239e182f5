// Dear ImGui's context, scaled to the window.
#pragma once

#include "client/desktop/platform/window.h"
#include "client/desktop/ui/fonts.h"
#include "client/desktop/ui/input_queue.h"

struct ImDrawData;

namespace switchback::desktop::ui {

class UiContext {
 public:
  UiContext(const Window& window, Language language);
  UiContext(const UiContext&) = delete;
  UiContext& operator=(const UiContext&) = delete;
  ~UiContext();

  // Its glyphs come with the next frame.
  void set_language(Language language);

  static void handle(const SDL_Event& event);
  // Returns whether the fonts were made anew, as for a new size of window.
  bool begin_frame(Size pixels);
  static ImDrawData* end_frame();

 private:
  friend const Catalog& catalog();
  friend void want_glyphs(std::string_view text);

  Catalog catalog_;
  Fonts fonts_;
  InputQueue input_;
  float scale_ = 0;  // pixels to a unit of the interface
};

}  // namespace switchback::desktop::ui
