// The network view's sliders and switches. Each function fills rows of the present window.
#pragma once

#include "client/replica/settings.h"
#include "common/net/link_spec.h"

namespace switchback::desktop::network {

// What is drawn in the world.
struct Overlays {
  GhostKind ghosts = GhostKind::kPresent;
  bool trails = true;
};

void edit_link(LinkSpec& link);
void edit_modes(CorrectionSettings& correction, Overlays& overlays);
void edit_thresholds(CorrectionSettings& correction);

}  // namespace switchback::desktop::network
