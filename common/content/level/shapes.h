// Triangle meshes for the shapes of solids.
#pragma once

#include <cstdint>

#include "common/content/level/solid_params.h"
#include "common/core/rotation.h"
#include "common/level/level.h"

namespace switchback {

// Faces are counterclockwise from outside, and have surface 0, or else `kTrimFace`. Each `copy` of
// a rock or a wreck is another one.
Mesh mesh_of(const Shape& shape, std::uint32_t copy = 0);

// Adds a mesh that is given in `frame`, with one surface.
void append_mesh(const Mesh& part, const Frame& frame, std::uint8_t surface, Mesh& whole);

// Of a closed mesh. It is negative when the mesh is inside out.
double volume_of(const Mesh& mesh);

}  // namespace switchback
