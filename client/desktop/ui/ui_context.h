// Dear ImGui's context, scaled to the window.
#pragma once

#include <SDL_events.h>

#include <optional>

#include "client/desktop/input/action_mapper.h"
#include "client/desktop/platform/window.h"
#include "client/desktop/ui/fonts.h"
#include "client/desktop/ui/imgui_input.h"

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
  // From now on, `key_name` follows its bindings and not the defaults.
  void set_action_mapper(const ActionMapper& mapper) { action_mapper_ = &mapper; }
  static const ActionMapper* action_mapper();

  void handle(const SDL_Event& event);
  // Returns whether the fonts were made anew, as for a new size of window.
  bool begin_frame(Size pixels);
  static ImDrawData* end_frame();

 private:
  friend const Catalog& catalog();
  friend void want_glyphs(std::string_view text);

  Catalog catalog_;
  Fonts fonts_;
  const ActionMapper* action_mapper_ = nullptr;
  std::optional<ImGuiInput> input_;
};

}  // namespace switchback::desktop::ui
