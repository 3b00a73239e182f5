// The physics view's legend, whose entries are its switches.
#pragma once

#include <optional>

#include "client/desktop/tools/physics/figure_painter.h"

namespace switchback::desktop::physics {

inline constexpr float kLegendWidth = 450;

struct PhysicsSwitches {
  Layers layers = Layers().set();
  bool others = false;  // whether the forces on nearby vehicles are drawn too
  int zoom = 0;         // see `force_scale`

  bool shows(Layer layer) const { return layers[static_cast<std::size_t>(layer)]; }
};

// Returns its top, except in its first frame, when it has no place yet.
// `corner` is its bottom left. `scale` is in newtons to a meter, and 0 with no
// vehicle in sight.
std::optional<float> draw_legend(ImVec2 corner, double scale, bool ai_refused,
                                 PhysicsSwitches& switches);

}  // namespace switchback::desktop::physics
