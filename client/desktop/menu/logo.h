// The game's name, in letters that are drawn as roads are: one stroke, with tight bends.
#pragma once

namespace switchback::desktop {

// Behind every window, in units of the interface.
void draw_logo(float left, float top, float width);

}  // namespace switchback::desktop
