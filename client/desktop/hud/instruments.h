// What a driver sees over the world: instruments, keys and hints.
#pragma once

#include <span>
#include <string_view>

#include "client/desktop/hud/dial.h"
#include "client/desktop/input/seat_controls.h"
#include "client/desktop/scene/view.h"

namespace switchback::desktop::ui {

inline constexpr float kDialRadius = 84;

void draw_dial(const Dial& dial);
// Over the dial.
void draw_seat_line(std::string_view text);
// On the point of the world that a barrel points at.
void draw_sight(const View& view, const Vec3& point);
// A line at the bottom left.
void draw_key_hints(std::span<const KeyHint> hints);
// One line, high in the middle.
void draw_hint(std::string_view text);

}  // namespace switchback::desktop::ui
