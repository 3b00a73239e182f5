#include "client/desktop/render/piece_pass.h"

namespace switchback::desktop {
namespace {

std::array<float, 12> packed(const Frame& frame, const Vec3& scale, const Vec3& eye) {
  std::array<float, 12> floats{};
  std::size_t next = 0;
  for (const Vec3& column : {frame.axes.forward * scale.x, frame.axes.left * scale.y,
                             frame.axes.up * scale.z, frame.origin - eye}) {
    for (const double value : {column.x, column.y, column.z}) {
      floats[next++] = static_cast<float>(value);
    }
  }
  return floats;
}

}  // namespace

PiecePass::Batch::Batch(const DrawnMesh& mesh) {
  glBindVertexArray(layout.name());
  gl::upload<Vertex>(GL_ARRAY_BUFFER, vertices, mesh.vertices, GL_STATIC_DRAW);
  gl::attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position));
  gl::attribute(1, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal));
  gl::attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(Vertex), offsetof(Vertex, material.color));
  gl::attribute(3, 4, GL_UNSIGNED_BYTE, sizeof(Vertex), offsetof(Vertex, material.tinted));
  glBindBuffer(GL_ARRAY_BUFFER, instance_buffer.name());
  for (GLuint column = 0; column < 4; ++column) {
    gl::attribute(4 + column, 3, GL_FLOAT, sizeof(Instance), sizeof(float) * 3 * column, 1);
  }
  gl::attribute(8, 4, GL_UNSIGNED_BYTE, sizeof(Instance), offsetof(Instance, tint), 1);
}

void PiecePass::draw(std::span<const Piece> pieces, const Vec3& eye, const Filter& wanted) {
  for (const Piece& piece : pieces) {
    const Frame frame = piece.pose.frame();
    const Box& bounds = piece.mesh->bounds;
    if (piece.mesh->vertices.empty() ||
        !wanted(world_bounds(frame,
                             {times(bounds.min, piece.scale), times(bounds.max, piece.scale)}))) {
      continue;
    }
    Batch& batch = batches_.try_emplace(piece.mesh, *piece.mesh).first->second;
    batch.instances.push_back({packed(frame, piece.scale, eye), piece.tint,
                               static_cast<std::uint8_t>(piece.brake_lights ? 255 : 0)});
  }
  for (auto& [mesh, batch] : batches_) {
    if (batch.instances.empty()) continue;
    glBindVertexArray(batch.layout.name());
    gl::upload<Instance>(GL_ARRAY_BUFFER, batch.instance_buffer, batch.instances, GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLES, 0, static_cast<GLsizei>(mesh->vertices.size()),
                          static_cast<GLsizei>(batch.instances.size()));
    batch.instances.clear();
  }
}

void PiecePass::forget_unused() {
  std::erase_if(batches_, [](const auto& entry) { return entry.first.use_count() == 1; });
}

}  // namespace switchback::desktop
