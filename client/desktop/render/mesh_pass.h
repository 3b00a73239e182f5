// Draws mesh instances, with one instanced call for each mesh.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "client/desktop/render/gl.h"
#include "client/desktop/scene/scene.h"

namespace switchback::desktop {

class MeshPass {
 public:
  using Filter = std::function<bool(const Box& world_bounds)>;

  // With the program and the state that are current.
  void draw(std::span<const MeshInstance> instances, const Vec3& eye, const Filter& wanted);
  // Frees the meshes and textures that nobody else holds.
  void forget_unused();

 private:
  struct GpuInstance {
    std::array<std::array<float, 3>, 4> axes_and_origin{};
    Color tint;
    std::uint8_t brake_lights = 0;
  };
  struct Batch {
    explicit Batch(const RenderMesh& mesh);

    gl::VertexArray layout;
    gl::Buffer vertices;
    gl::Buffer uvs;
    gl::Buffer instance_buffer;
    std::vector<GpuInstance> gpu_instances;
  };

  void bind(const SharedTexture& texture);

  std::map<SharedMesh, Batch> batches_;
  std::map<SharedTexture, gl::Texture> textures_;
};

}  // namespace switchback::desktop
