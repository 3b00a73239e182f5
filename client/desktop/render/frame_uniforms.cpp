#include "client/desktop/render/frame_uniforms.h"

#include <glm/ext/matrix_clip_space.hpp>

namespace switchback::desktop {
namespace {

constexpr Vec3 kToSun{-0.48, -0.64, 0.6};  // an afternoon sun, 37° up in the southwest
constexpr double kFar = 30'000;            // m, beyond the diagonal of the largest level
constexpr double kPatternPeriod = 4096;    // m and s, after which every pattern repeats

glm::dvec4 direction(const Vec3& v) { return {v.x, v.y, v.z, 0}; }

// Into OpenGL's axes for a camera at `frame`: x right, y up and z back.
glm::dmat4 view_matrix(const Frame& frame, const Vec3& eye) {
  const auto row = [&](const Vec3& axis) {
    return glm::dvec4(axis.x, axis.y, axis.z, dot(axis, eye - frame.origin));
  };
  return glm::transpose(glm::dmat4(row(-frame.axes.left), row(frame.axes.up),
                                   row(-frame.axes.forward), glm::dvec4(0, 0, 0, 1)));
}

}  // namespace

ShadowVolume::ShadowVolume(const View& view, const QualitySettings& detail)
    : frame(looking_at({}, -kToSun)), half_size(Vec3{4, 1, 1} * detail.shadow_reach) {
  // Moving by whole texels keeps the edges of shadows from crawling.
  const double texel = 2 * detail.shadow_reach / detail.shadow_side;
  const Vec3 middle = frame.to_local(view.eye.to_world(kForward * (0.7 * detail.shadow_reach)));
  frame.origin = frame.to_world(
      {middle.x, std::round(middle.y / texel) * texel, std::round(middle.z / texel) * texel});
}

FrameUniforms frame_uniforms(const View& view, double time, const QualitySettings& detail) {
  const Vec3& eye = view.eye.origin;
  const ShadowVolume shadow(view, detail);
  const Vec3& half = shadow.half_size;
  return {
      .to_clip = glm::perspective(view.field_of_view, view.aspect, View::kNear, kFar) *
                 view_matrix(view.eye, eye),
      .to_shadow = glm::ortho(-half.y, half.y, -half.z, half.z, -half.x, half.x) *
                   view_matrix(shadow.frame, eye),
      .ray_center = direction(view.eye.axes.forward),
      .ray_right = direction(view.eye.axes.left * -view.half_extent().x),
      .ray_top = direction(view.eye.axes.up * view.half_extent().y),
      .to_sun = direction(kToSun),
      .noise_origin = {std::remainder(eye.x, kPatternPeriod),
                       std::remainder(eye.y, kPatternPeriod)},
      .eye_height = static_cast<float>(eye.z),
      .seconds = static_cast<float>(std::remainder(time, kPatternPeriod)),
      .terrain_tolerance = static_cast<float>(detail.terrain_tolerance),
      .fade_distance = static_cast<float>(std::max(view.fade_distance, 1e-3)),
  };
}

}  // namespace switchback::desktop
