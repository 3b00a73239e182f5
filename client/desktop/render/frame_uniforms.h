// The camera and the sun, as every shader sees them.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "client/desktop/render/quality.h"
#include "client/desktop/scene/view.h"

namespace switchback::desktop {

// Matches the block in shaders/common.glsl. Matrices take positions relative to the eye.
struct alignas(16) FrameUniforms {
  glm::mat4 to_clip;
  glm::mat4 to_shadow;
  glm::vec4 ray_center;
  glm::vec4 ray_right;
  glm::vec4 ray_top;
  glm::vec4 to_sun;
  glm::vec2 noise_origin;
  float eye_height;
  float seconds;
  float terrain_tolerance;
  float fade_distance;
};

FrameUniforms frame_uniforms(const View& view, double time, const QualitySettings& detail);

// The space in which shadows are cast, just ahead of the eye.
struct ShadowVolume {
  Frame frame;  // looks along the sun's rays
  Vec3 half_size;

  ShadowVolume(const View& view, const QualitySettings& detail);
  bool overlaps(const Box& box) const {
    return local_bounds(frame, box).overlaps(Box::around({}, half_size));
  }
};

}  // namespace switchback::desktop
