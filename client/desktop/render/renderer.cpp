#include "client/desktop/render/renderer.h"

#include "client/desktop/render/bayer.h"
#include "client/desktop/render/frame_uniforms.h"
#include "client/desktop/terrain/terrain_maps.h"

namespace switchback::desktop {
namespace {

// Thresholds that are spread evenly between 0 and 1.
gl::Texture dither_texture(int side) {
  std::vector<float> thresholds;
  for (const int rank : bayer_matrix(side)) {
    thresholds.push_back(static_cast<float>((rank + 0.5) / square(side)));
  }
  gl::Texture texture = gl::bound_texture(gl::Unit::kDither, GL_NEAREST, GL_REPEAT);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, side, side, 0, GL_RED, GL_FLOAT, thresholds.data());
  return texture;
}

}  // namespace

Renderer::Renderer(const QualitySettings& detail)
    : detail_(detail),
      noise_(gl::color_texture(gl::Unit::kNoise, kNoiseSide, kNoiseSide, noise_map().data(),
                               GL_REPEAT)),
      dither_(dither_texture(detail.dither_side)) {
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniforms_.name());
  glDepthFunc(GL_LEQUAL);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

void Renderer::draw(const Scene& scene, Size window) {
  prepare(scene);
  draw_shadows(scene.view);
  if (!scene_target_ || scene_target_->window() != window) scene_target_.emplace(window, detail_);
  scene_target_->begin();
  draw_opaque(scene.view);
  draw_translucent(scene);
  scene_target_->show();
  meshes_.forget_unused();
}

void Renderer::prepare(const Scene& scene) {
  if (level_resources_ && level_resources_->level != scene.level) level_resources_.reset();
  if (!level_resources_ && scene.level) level_resources_.emplace(scene.level, detail_);
  solids_ = scene.solids;
  if (level_resources_) {
    level_resources_->scenery.add_movers(*scene.level, scene.time, solids_);
    level_resources_->vegetation.move_to(scene.view.eye.origin);
  }
  const FrameUniforms frame = frame_uniforms(scene.view, scene.time, detail_);
  gl::upload(GL_UNIFORM_BUFFER, uniforms_, std::span(&frame, 1), GL_STREAM_DRAW);
}

void Renderer::draw_shadows(const View& view) {
  const ShadowVolume volume(view, detail_);
  shadows_.begin();
  shadow_caster_.use();
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(1.5F, 2);
  const auto casts = [&](const Box& box) { return volume.overlaps(box); };
  meshes_.draw(solids_, view.eye.origin, casts);
  if (level_resources_) meshes_.draw(level_resources_->scenery.tiles(), view.eye.origin, casts);
  draw_plants({PlantLayer::kTrees, PlantLayer::kShrubs}, view.eye.origin, casts);
  glDisable(GL_POLYGON_OFFSET_FILL);
}

void Renderer::draw_opaque(const View& view) {
  draw_in_view(lit_, solids_, view);
  if (level_resources_) draw_in_view(scenery_, level_resources_->scenery.tiles(), view);
  plant_.use();
  draw_plants({PlantLayer::kTrees, PlantLayer::kShrubs, PlantLayer::kGrass}, view.eye.origin,
              [&](const Box& box) { return view.may_see(box); });
  if (level_resources_) level_resources_->terrain.draw_ground(view);
  sky_.use();
  glBindVertexArray(no_vertices_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Renderer::draw_plants(std::initializer_list<PlantLayer> layers, const Vec3& eye,
                           const MeshPass::Filter& wanted) {
  if (!level_resources_) return;
  for (const PlantLayer layer : layers)
    level_resources_->vegetation.add_instances(layer, wanted, plants_);
  meshes_.draw(plants_, eye, wanted);
  plants_.clear();
}

void Renderer::draw_translucent(const Scene& scene) {
  glEnable(GL_BLEND);
  glDepthMask(GL_FALSE);
  effects_.draw_skids(scene);
  if (level_resources_) level_resources_->terrain.draw_water(scene.view, scene.time);
  effects_.draw_sprites(scene);
  glDepthMask(GL_TRUE);

  // Depth first, so that only a ghost's outer skin shows. The offset lets a ghost that coincides
  // with its vehicle win.
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(-2, -64);
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  draw_in_view(ghost_, scene.ghosts, scene.view);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  draw_in_view(ghost_, scene.ghosts, scene.view);
  glDisable(GL_POLYGON_OFFSET_FILL);
  glDisable(GL_BLEND);

  glDisable(GL_DEPTH_TEST);
  draw_in_view(mark_, scene.marks, scene.view);
  glEnable(GL_DEPTH_TEST);
}

void Renderer::draw_in_view(const gl::Program& program, std::span<const MeshInstance> instances,
                            const View& view) {
  program.use();
  meshes_.draw(instances, view.eye.origin, [&](const Box& box) {
    return view.may_see(box) &&
           length(box.half_size()) > detail_.min_instance_size * distance_to(box, view.eye.origin);
  });
}

}  // namespace switchback::desktop
