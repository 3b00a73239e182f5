// Small widgets for panels that hold many. A name is only text, and tells apart the widgets of one
// window, or of one ImGui::PushID.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "client/desktop/ui/theme.h"

namespace switchback::desktop::ui {

// The small font and close spacing, for as long as it lives.
class CompactStyle {
 public:
  CompactStyle();
  CompactStyle(const CompactStyle&) = delete;
  CompactStyle& operator=(const CompactStyle&) = delete;
  ~CompactStyle();
};

namespace compact {

// Of each of that many items that share a row of the window.
float column_width(std::size_t columns);
// As `draw_text`, but in the window and its font.
void write(ImVec2 at, float anchor, ImU32 color, std::string_view text, float scale = 1);
// Returns whether it was pressed.
bool button(std::string_view name, float width, bool lit = false);
// Buttons across the rest of the row, of which one is lit. Returns which that is now.
std::size_t segments(std::size_t chosen, std::initializer_list<std::string> names);
// A bar that is filled to `share`, from 0 to 1. Returns whether that changed.
bool slider(std::string_view name, std::string_view value, float& share, float width);

}  // namespace compact
}  // namespace switchback::desktop::ui
