// The shapes of plants and rocks.
#pragma once

#include "client/desktop/vegetation/plant.h"

namespace switchback::desktop {

// One high, with its foot at the origin. A tinted face's color multiplies the plant's own, and
// `gloss` is how far a vertex sways in the wind. A `coarse` one has a fraction of the triangles.
SharedMesh plant_mesh(Species species, bool coarse);

}  // namespace switchback::desktop
