// Draws a scene into the window. It lives on the thread that holds the OpenGL context.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "client/desktop/flora/flora.h"
#include "client/desktop/render/effect_pass.h"
#include "client/desktop/render/gl.h"
#include "client/desktop/render/piece_pass.h"
#include "client/desktop/render/quality.h"
#include "client/desktop/render/targets.h"
#include "client/desktop/render/terrain_pass.h"
#include "client/desktop/scene/scene.h"
#include "client/desktop/scene/scenery.h"

namespace switchback::desktop {

class Renderer {
 public:
  explicit Renderer(const Detail& detail);

  void draw(const Scene& scene, Size window);

 private:
  struct Landscape {
    Landscape(std::shared_ptr<const Level> shown, const Detail& detail);

    std::shared_ptr<const Level> level;
    TerrainPass terrain;
    Scenery scenery;
    Flora flora;
  };

  void prepare(const Scene& scene);
  void draw_shadows(const View& view);
  void draw_solids(const View& view);
  void draw_plants(std::initializer_list<Layer> layers, const Vec3& eye,
                   const PiecePass::Filter& wanted);
  void draw_sky();
  void draw_translucent(const Scene& scene);
  void draw_in_view(const gl::Program& program, std::span<const Piece> pieces, const View& view);

  Detail detail_;
  gl::Program sky_;
  gl::Program lit_;
  gl::Program plant_;
  gl::Program caster_;
  gl::Program ghost_;
  gl::Program mark_;
  gl::Texture noise_;
  gl::Texture dither_;
  gl::Buffer uniforms_;
  gl::VertexArray no_vertices_;
  ShadowMap shadows_;
  PiecePass pieces_;
  EffectPass effects_;
  std::optional<Canvas> canvas_;
  std::optional<Landscape> landscape_;
  std::vector<Piece> solids_;  // the scene's and the level's
  std::vector<Piece> plants_;  // kept for its capacity
};

}  // namespace switchback::desktop
