// Draws a scene into the window. It lives on the thread that holds the OpenGL context.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <string>
#include "client/desktop/render/effect_pass.h"
#include "client/desktop/render/gl.h"
#include "client/desktop/render/mesh_pass.h"
#include "client/desktop/render/quality.h"
#include "client/desktop/render/targets.h"
#include "client/desktop/render/terrain_pass.h"
#include "client/desktop/scene/scene.h"
#include "client/desktop/vegetation/vegetation.h"
#include "client/visuals/scenery.h"

namespace switchback::desktop {

class Renderer {
 public:
  explicit Renderer(const QualitySettings& detail);

  void draw(const Scene& scene, Size window);

 private:
  struct LevelResources {
    LevelResources(std::shared_ptr<const Level> shown, const QualitySettings& detail)
        : level(std::move(shown)),
          terrain(*level, detail),
          scenery(*level),
          vegetation(*level, detail.vegetation) {}

    std::shared_ptr<const Level> level;
    TerrainPass terrain;
    Scenery scenery;
    Vegetation vegetation;
  };

  void prepare(const Scene& scene);
  void draw_shadows(const View& view);
  void draw_opaque(const View& view);
  void draw_plants(std::initializer_list<PlantLayer> layers, const Vec3& eye,
                   const MeshPass::Filter& wanted);
  void draw_translucent(const Scene& scene);
  void draw_in_view(const gl::Program& program, std::span<const MeshInstance> instances,
                    const View& view);

  QualitySettings detail_;
  gl::Program sky_{"sky"};
  gl::Program lit_{"mesh", detail_.defines};
  gl::Program scenery_{"mesh", std::string(detail_.defines) + "\n#define SCENERY"};
  gl::Program plant_{"plant", detail_.defines};
  gl::Program shadow_caster_{"mesh", "#define SHADOW"};
  gl::Program ghost_{"mesh", "#define GHOST"};
  gl::Program mark_{"mesh", "#define MARK"};
  gl::Texture noise_;
  gl::Texture dither_;
  gl::Buffer uniforms_;
  gl::VertexArray no_vertices_;
  ShadowMap shadows_{detail_.shadow_side};
  MeshPass meshes_;
  EffectPass effects_{detail_};
  std::optional<SceneTarget> scene_target_;
  std::optional<LevelResources> level_resources_;
  std::vector<MeshInstance> solids_;  // the scene's, and the level's movers
  std::vector<MeshInstance> plants_;  // kept for its capacity
};

}  // namespace switchback::desktop
