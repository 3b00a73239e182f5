#include "client/desktop/render/terrain_pass.h"

#include <fmt/core.h>

#include <stdexcept>

#include "client/desktop/terrain/terrain_maps.h"
#include "client/desktop/terrain/water_mesh.h"

namespace switchback::desktop {
namespace {

// The patch has a ring of extra quads, folded down along its border as a skirt.
constexpr int kPatchSide = kChunkSide + 2;

FloatVec3 triple(int a, int b, int c) {
  return {static_cast<float>(a), static_cast<float>(b), static_cast<float>(c)};
}

std::vector<FloatVec3> patch_corners() {
  std::vector<FloatVec3> corners;
  for (int row = -1; row < kPatchSide; ++row) {
    for (int column = -1; column < kPatchSide; ++column) {
      const int east = std::clamp(column, 0, kChunkSide);
      const int north = std::clamp(row, 0, kChunkSide);
      corners.push_back(triple(east, north, east != column || north != row ? 1 : 0));
    }
  }
  return corners;
}

gl::Texture height_texture(const HeightGrid& grid) {
  GLint limit = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
  if (std::max(grid.columns, grid.rows) > limit) {
    throw std::runtime_error(
        fmt::format("the level has {} by {} samples, and the graphics driver allows {} on a side",
                    grid.columns, grid.rows, limit));
  }
  gl::Texture texture = gl::bound_texture(gl::Unit::kHeights, GL_LINEAR, GL_CLAMP_TO_EDGE);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, grid.columns, grid.rows, 0, GL_RED, GL_FLOAT,
               grid.heights.data());
  return texture;
}

gl::Texture map_texture(gl::Unit unit, const HeightGrid& grid, const std::vector<Texel>& map) {
  return gl::color_texture(unit, grid.columns, grid.rows, map.data(), GL_CLAMP_TO_EDGE);
}

void set(const gl::Program& program, const char* name, Vec2 value) {
  glUniform2f(program.uniform(name), static_cast<float>(value.x), static_cast<float>(value.y));
}

}  // namespace

TerrainPass::TerrainPass(const Level& level, const QualitySettings& detail)
    : level_(level),
      tolerance_(detail.terrain_tolerance),
      tree_(level.terrain),
      heights_(height_texture(level.terrain)),
      surfaces_(map_texture(gl::Unit::kSurfaces, level.terrain, surface_map(level))),
      normals_(map_texture(gl::Unit::kNormals, level.terrain, normal_map(level))),
      ground_("terrain", detail.defines),
      water_("terrain", "#define WATER") {
  glBindVertexArray(layout_.name());
  gl::upload<std::uint16_t>(GL_ELEMENT_ARRAY_BUFFER, indices_,
                            grid_indices(kPatchSide + 1, kPatchSide + 1), GL_STATIC_DRAW);
  gl::upload<FloatVec3>(GL_ARRAY_BUFFER, corners_, patch_corners(), GL_STATIC_DRAW);
  gl::attribute(0, 3, GL_FLOAT, sizeof(FloatVec3), 0);
  glBindBuffer(GL_ARRAY_BUFFER, chunks_.name());
  gl::attribute(1, 3, GL_FLOAT, sizeof(FloatVec3), 0, 1);

  glBindVertexArray(water_layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, water_points_.name());
  gl::attribute(0, 3, GL_FLOAT, sizeof(WaterVertex), offsetof(WaterVertex, position));
  gl::attribute(1, 2, GL_FLOAT, sizeof(WaterVertex), offsetof(WaterVertex, slope));
}

void TerrainPass::use(const gl::Program& program, const Vec3& eye) const {
  const Vec2 cell = level_.terrain.cell;
  const Vec2 from_corner = eye.xy() + level_.terrain.size() * 0.5;
  const Vec2 sample{std::round(from_corner.x / cell.x), std::round(from_corner.y / cell.y)};
  program.use();
  set(program, "cell_size", cell);
  set(program, "eye_sample", sample);
  set(program, "eye_offset", from_corner - Vec2{sample.x * cell.x, sample.y * cell.y});
}

void TerrainPass::draw_ground(const View& view) const {
  std::vector<FloatVec3> chunks;
  for (const TerrainChunk& chunk : tree_.select(view, tolerance_)) {
    chunks.push_back(triple(chunk.column, chunk.row, chunk.stride));
  }
  use(ground_, view.eye.origin);
  glBindVertexArray(layout_.name());
  gl::upload<FloatVec3>(GL_ARRAY_BUFFER, chunks_, chunks, GL_STREAM_DRAW);
  glDrawElementsInstanced(GL_TRIANGLES, 6 * kPatchSide * kPatchSide, GL_UNSIGNED_SHORT, nullptr,
                          static_cast<GLsizei>(chunks.size()));
}

void TerrainPass::draw_water(const View& view, double time) const {
  use(water_, view.eye.origin);
  glBindVertexArray(water_layout_.name());
  for (const Water& water : level_.waters) {
    if (!view.may_see(bounds_of(water))) continue;
    const WaterMesh mesh = water_mesh(water, view.eye.origin, time);
    gl::upload<WaterVertex>(GL_ARRAY_BUFFER, water_points_, mesh.points, GL_STREAM_DRAW);
    gl::upload<std::uint16_t>(GL_ELEMENT_ARRAY_BUFFER, water_indices_, mesh.indices,
                              GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(mesh.indices.size()), GL_UNSIGNED_SHORT,
                   nullptr);
  }
}

}  // namespace switchback::desktop
