// Writes one GLB file that holds just what Switchback takes from a model.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/content/gltf/scene.h"

namespace switchback::importer {

struct GlbNode {
  std::string name;
  std::vector<gltf::MeshPart> parts;
};

// The parts of a node that share a material become one primitive.
std::string write_glb(std::vector<GlbNode> nodes, std::span<const gltf::Material> materials);

}  // namespace switchback::importer
