// Draws all skid marks in one call, and all particles in another.
#pragma once

#include "client/desktop/render/gl.h"
#include "client/desktop/render/quality.h"
#include "client/desktop/scene/scene.h"

namespace switchback::desktop {

// Both need blending on, and the depth buffer read but not written.
class EffectPass {
 public:
  explicit EffectPass(const QualitySettings& detail);

  void draw_skids(const Scene& scene) const;
  void draw_sprites(const Scene& scene) const;

 private:
  double max_coverage_;
  gl::Program skid_;
  gl::Program sprite_;
  gl::VertexArray layout_;
  gl::Buffer quads_;
};

}  // namespace switchback::desktop
