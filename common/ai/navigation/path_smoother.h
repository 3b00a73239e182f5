// Turns a line through polygons into one to drive: straightened, and bent around obstacles.
#pragma once

#include <span>

#include "common/ai/navigation/nav_mesh.h"
#include "common/ai/navigation/path.h"

namespace switchback {

Path smooth_path(const NavMesh& mesh, std::span<const PathPoint> line,
                 std::span<const Obstacle> obstacles);

}  // namespace switchback
