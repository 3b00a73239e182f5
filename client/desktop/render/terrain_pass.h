// Draws one level's terrain, in a single call, and its water.
#pragma once

#include "client/desktop/render/gl.h"
#include "client/desktop/render/quality.h"
#include "client/desktop/terrain/terrain_tree.h"
#include "common/level/level.h"

namespace switchback::desktop {

class TerrainPass {
 public:
  // The level outlives this. Throws if it is too large for the graphics driver.
  TerrainPass(const Level& level, const QualitySettings& detail);

  void draw_ground(const View& view) const;
  // Needs blending. `time` is in simulated seconds.
  void draw_water(const View& view, double time) const;

 private:
  void use(const gl::Program& program, const Vec3& eye) const;

  const Level& level_;
  double tolerance_;
  TerrainTree tree_;
  gl::Texture heights_;
  gl::Texture surfaces_;
  gl::Texture normals_;
  gl::Program ground_;
  gl::Program water_;
  gl::VertexArray layout_;
  gl::Buffer corners_;
  gl::Buffer indices_;
  gl::Buffer chunks_;
  gl::VertexArray water_layout_;
  gl::Buffer water_points_;
  gl::Buffer water_indices_;
};

}  // namespace switchback::desktop
