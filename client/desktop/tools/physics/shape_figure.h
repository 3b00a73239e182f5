// The shapes that collide, as wire frames.
#pragma once

#include "client/desktop/tools/physics/figure.h"
#include "client/desktop/tools/physics/reading.h"
#include "common/core/box.h"

namespace switchback {
class Stage;
}  // namespace switchback

namespace switchback::desktop::physics {

// Its hulls, with the edges that face away from `eye` faint, and the cylinder or the ray of each
// wheel.
void add_shapes(const Reading& reading, const Vec3& eye, Figure& figure);

// The triangles of the level's fixed and moving solids that reach into a box and face `eye`. Of
// more than kMaxTriangles, those nearest to the box's center.
inline constexpr std::size_t kMaxTriangles = 300;
void add_solids(const Stage& stage, const Box& around, const Vec3& eye, Figure& figure);

}  // namespace switchback::desktop::physics
