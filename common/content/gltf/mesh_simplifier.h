// Fewer triangles for the same shape, through meshoptimizer.
#pragma once

#include <cstddef>
#include <vector>

#include "common/content/gltf/scene.h"

namespace switchback::gltf {

// Drops the normals, and joins the vertices that are then alike.
void weld(MeshPart& part);
// Joins the vertices that lie at one place. They keep nothing else.
void weld_positions(MeshPart& part);

// Brings the parts within both limits in all, finest detail first. If they are not within them
// already, they lose their normals, and the smallest may go altogether.
void simplify(std::vector<MeshPart>& parts, std::size_t max_triangles, std::size_t max_vertices);

}  // namespace switchback::gltf
