// The shapes that collide, as wire frames.
#pragma once

#include "client/desktop/tools/physics/figure.h"
#include "common/sim/step_trace.h"

namespace switchback::desktop::physics {

// Its hulls, with the edges that face away from `eye` faint, and the cylinder or the ray of each
// wheel.
void add_shapes(const VehicleTrace& vehicle, const Vec3& eye, Figure& figure);

// Of more than kMaxTriangles, those nearest to `center`.
inline constexpr std::size_t kMaxTriangles = 300;
void add_solids(std::vector<Triangle> triangles, const Vec3& center, Figure& figure);

}  // namespace switchback::desktop::physics
