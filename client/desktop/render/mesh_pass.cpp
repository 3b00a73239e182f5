#include "client/desktop/render/mesh_pass.h"

#include <algorithm>
#include "common/core/rotation.h"

namespace switchback::desktop {
namespace {

constexpr GLuint kUvAttribute = 9;

// Alpha is 0 where a texel is cut out, a half where it keeps its color, and 1 where it takes paint.
gl::Texture uploaded(const RenderTexture& source) {
  constexpr std::array<GLint, 3> kWraps{GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE};
  std::vector<std::uint8_t> texels(4 * source.area());
  for (std::size_t i = 0; i < source.area(); ++i) {
    std::copy_n(&source.texels[3 * i], 3, &texels[4 * i]);
    if (!source.opacity.empty() && source.opacity[i] < 128) continue;
    texels[4 * i + 3] =
        static_cast<std::uint8_t>(128 + (source.paint.empty() ? 0 : source.paint[i] / 2));
  }
  gl::Texture texture =
      gl::color_texture(gl::Unit::kMesh, source.width, source.height, texels.data(),
                        kWraps[static_cast<std::size_t>(source.wrap[0])]);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T,
                  kWraps[static_cast<std::size_t>(source.wrap[1])]);
  if (!source.smooth) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return texture;
}

}  // namespace

MeshPass::Batch::Batch(const RenderMesh& mesh) {
  glBindVertexArray(layout.name());
  gl::upload<Vertex>(GL_ARRAY_BUFFER, vertices, mesh.vertices, GL_STATIC_DRAW);
  gl::attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position));
  gl::attribute(1, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal));
  gl::attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(Vertex), offsetof(Vertex, material.color));
  gl::attribute(3, 4, GL_UNSIGNED_BYTE, sizeof(Vertex), offsetof(Vertex, material.tinted));
  if (!mesh.uvs.empty()) {
    gl::upload<std::array<float, 3>>(GL_ARRAY_BUFFER, uvs, mesh.uvs, GL_STATIC_DRAW);
    gl::attribute(kUvAttribute, 3, GL_FLOAT, sizeof(mesh.uvs[0]), 0);
  }
  glBindBuffer(GL_ARRAY_BUFFER, instance_buffer.name());
  for (GLuint column = 0; column < 4; ++column) {
    gl::attribute(4 + column, 3, GL_FLOAT, sizeof(GpuInstance), sizeof(float) * 3 * column, 1);
  }
  gl::attribute(8, 4, GL_UNSIGNED_BYTE, sizeof(GpuInstance), offsetof(GpuInstance, tint), 1);
}

void MeshPass::draw(std::span<const MeshInstance> instances, const Vec3& eye,
                    const Filter& wanted) {
  for (const MeshInstance& instance : instances) {
    const Frame frame = instance.pose.frame();
    const Box& bounds = instance.mesh->bounds;
    if (instance.mesh->vertices.empty() ||
        !wanted(world_bounds(frame, {component_product(bounds.min, instance.scale),
                                     component_product(bounds.max, instance.scale)}))) {
      continue;
    }
    Batch& batch = batches_.try_emplace(instance.mesh, *instance.mesh).first->second;
    const Vec3& scale = instance.scale;
    batch.gpu_instances.push_back(
        {{narrow(frame.axes.forward * scale.x), narrow(frame.axes.left * scale.y),
          narrow(frame.axes.up * scale.z), narrow(frame.origin - eye)},
         instance.tint,
         static_cast<std::uint8_t>(instance.brake_lights ? 255 : 0)});
  }
  for (auto& [mesh, batch] : batches_) {
    if (batch.gpu_instances.empty()) continue;
    glBindVertexArray(batch.layout.name());
    gl::upload<GpuInstance>(GL_ARRAY_BUFFER, batch.instance_buffer, batch.gpu_instances,
                            GL_STREAM_DRAW);
    // What a mesh with no such array reads. A draw with one leaves this undefined.
    glVertexAttrib3f(kUvAttribute, 0, 0, 0);
    const TextureRun whole{mesh->vertices.size()};
    GLint first = 0;
    for (const TextureRun& run :
         mesh->runs.empty() ? std::span(&whole, 1) : std::span(mesh->runs)) {
      if (run.texture) bind(run.texture);
      glDrawArraysInstanced(GL_TRIANGLES, first, static_cast<GLsizei>(run.count),
                            static_cast<GLsizei>(batch.gpu_instances.size()));
      first += static_cast<GLint>(run.count);
    }
    batch.gpu_instances.clear();
  }
}

void MeshPass::bind(const SharedTexture& texture) {
  if (!textures_.contains(texture)) textures_.emplace(texture, uploaded(*texture));
  glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(gl::Unit::kMesh));
  glBindTexture(GL_TEXTURE_2D, textures_.at(texture).name());
}

void MeshPass::forget_unused() {
  const auto is_unused = [](const auto& entry) { return entry.first.use_count() == 1; };
  std::erase_if(batches_, is_unused);
  std::erase_if(textures_, is_unused);
}

}  // namespace switchback::desktop
