// The physics view's cards: a legend whose entries are switches, and the wheels' friction circles.
#pragma once

#include "client/desktop/tools/physics/figure_painter.h"
#include "common/sim/step_trace.h"

namespace switchback::desktop::physics {

struct PhysicsSwitches {
  Layers layers = Layers().set();
  bool others = false;  // whether the forces on nearby vehicles are drawn too
  int zoom = 0;         // see `force_scale`

  bool shows(Layer layer) const { return layers[static_cast<std::size_t>(layer)]; }
};

// Clear of the vehicle and the HUD. `followed` is null, and `scale` 0, when no vehicle is in sight.
// `is_top_taken` tells that another panel is at the top left.
void draw_cards(const VehicleTrace* followed, double dt, double scale, bool ai_refused,
                bool is_top_taken, PhysicsSwitches& switches);

}  // namespace switchback::desktop::physics
