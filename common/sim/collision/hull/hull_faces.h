// Bullet's convex hull. It is a library of its own, so that reading a model needs no simulation.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/core/vec.h"

namespace switchback {

// Each face is a polygon of indices into `points`, counterclockwise from outside. Bullet rounds the
// points to 1/10,000 of their extent, so a face is only that flat.
std::vector<std::vector<std::size_t>> convex_hull_faces(std::span<const Vec3> points);

}  // namespace switchback
