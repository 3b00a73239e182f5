// Bakes the [[mesh]] tables of a level file into its scenery.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/content/gltf/mesh_params.h"
#include "common/content/level/surface_table.h"
#include "common/level/level.h"

namespace switchback {

// A triangle's color is that of its surface, so the level gains shades of the surfaces it has.
void add_meshes(std::span<const MeshParams> meshes, const std::string& level_path,
                const SurfaceTable& surfaces, Level& level, std::vector<Problem>& problems);

}  // namespace switchback
