// Gives a mesh the shape that it has before any animation: that of its morph targets at their
// default weights, and of its skin with the joints where the file has them.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "common/content/gltf/document.h"
#include "common/content/gltf/scene.h"

namespace switchback::gltf {

bool has_skin(const tinygltf::Node& node, const tinygltf::Primitive& primitive);

// `sources` gives the place of each of a part's vertices in its primitive's attributes. Everything
// here throws InputError.
class Deformer {
 public:
  // `node_frames` has one for each node of the file, and must outlive this.
  Deformer(Document& document, const std::vector<Frame>& node_frames)
      : document_(document), node_frames_(node_frames) {}

  // Within the mesh's own axes.
  void morph(const tinygltf::Node& node, const tinygltf::Primitive& primitive,
             std::span<const std::size_t> sources, MeshPart& part);
  // From the mesh's axes to those of the scene. The joints alone place a skinned mesh: glTF has the
  // transform of its own node ignored.
  void skin(const tinygltf::Node& node, const tinygltf::Primitive& primitive,
            std::span<const std::size_t> sources, MeshPart& part);

 private:
  const std::vector<Frame>& joints_of(int skin);
  void count_moves(std::size_t vertices);

  Document& document_;
  const std::vector<Frame>& node_frames_;
  std::map<int, std::vector<Frame>> joints_;  // by skin: from the mesh's axes to the scene's
  std::size_t moves_ = 0;
};

}  // namespace switchback::gltf
