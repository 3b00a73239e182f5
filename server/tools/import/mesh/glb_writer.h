// Writes a scene as one GLB file that holds just what a level takes from it.
#pragma once

#include <cstddef>
#include <string>

#include "common/content/gltf/scene.h"

namespace switchback::importer {

// Textures and vertex colors become about `shades` plain materials, each named like the one that it
// came from.
std::string write_glb(const gltf::Scene& scene, std::size_t shades);

}  // namespace switchback::importer
