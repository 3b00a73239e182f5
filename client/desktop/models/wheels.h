// Wheels of radius 1 and width 1 that turn about the y axis.
#pragma once

#include "client/desktop/scene/mesh.h"

namespace switchback::desktop {

// A thin tire on five spokes.
SharedMesh road_wheel();
// A deep, lugged tire on a small rim.
SharedMesh lugged_wheel();
// A solid, painted disc in a rubber band.
SharedMesh track_wheel();

}  // namespace switchback::desktop
