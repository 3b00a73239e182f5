// What modal windows share: a frame that is laid out by hand, its text, buttons and shortcuts.
#pragma once

#include <SDL_events.h>

#include "client/desktop/ui/theme.h"

namespace switchback::desktop::ui {

inline constexpr float kDialogPadding = 28;

// In the middle of the window, with a title. Returns its top left corner. End it with ImGui::End.
ImVec2 begin_dialog(const char* id, ImVec2 size, std::string_view title);
// As `draw_text`, but in the present window.
void dialog_text(Font which, ImVec2 at, float anchor, ImU32 color, std::string_view text);
// Returns whether it was clicked. `id` tells it from the window's other buttons.
bool dialog_button(int id, ImVec2 at, ImVec2 size, std::string_view text, bool focused = false,
                   Font which = Font::kBody);
// Whether the event presses that key or that gamepad button. A held key counts again if `repeats`.
bool presses(const SDL_Event& event, SDL_Keycode key, int button, bool repeats = false);

}  // namespace switchback::desktop::ui
