// Dear ImGui's context, scaled to the window.
#pragma once

#include "client/desktop/platform/window.h"
#include "client/desktop/text/catalog.h"

struct ImDrawData;
union SDL_Event;

namespace switchback::desktop::ui {

class Interface {
 public:
  Interface(const Window& window, Language language);
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  ~Interface();

  // Between frames.
  void set_language(Language language);

  static void handle(const SDL_Event& event);
  // Returns whether the fonts were made anew, for a new size of window.
  bool begin_frame(Size pixels);
  static ImDrawData* end_frame();

 private:
  Catalog catalog_;
  float scale_ = 0;  // pixels to a unit of the interface
};

}  // namespace switchback::desktop::ui
