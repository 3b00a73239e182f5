#include "common/content/gltf/triangle_color.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"

namespace switchback::gltf {
namespace {

constexpr double kMaxTexelSamples = 64;
constexpr double kTexelsPerSample = 8;
// Roberts's sequence, which covers a square evenly and has no period to beat with a tiling's.
constexpr Vec2 kSampleStep{0.7548776662466927, 0.5698402909980532};

double fraction(double x) { return x - std::floor(x); }

Rgba mean_texel(const std::array<Vec2, 3>& uvs, const Material& material) {
  static const auto kLinear = [] {
    std::array<float, 256> table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
      table[i] = static_cast<float>(to_linear(static_cast<double>(i) / 255));
    }
    return table;
  }();
  const Image& image = *material.image;
  const Vec2 first = uvs[1] - uvs[0];
  const Vec2 second = uvs[2] - uvs[0];
  const double texels = std::abs(cross(first, second)) / 2 * static_cast<double>(image.area());
  const int count = static_cast<int>(std::clamp(texels / kTexelsPerSample, 1.0, kMaxTexelSamples));
  Rgba sum{};
  for (int i = 0; i < count; ++i) {
    Vec2 at{fraction(1.0 / 3 + i * kSampleStep.x), fraction(1.0 / 3 + i * kSampleStep.y)};
    if (at.x + at.y > 1) at = Vec2{1, 1} - at;
    const Vec2 uv = uvs[0] + first * at.x + second * at.y;
    const std::size_t texel = texel_index(uv.y, image.height, material.wrap[1]) * image.width +
                              texel_index(uv.x, image.width, material.wrap[0]);
    for (std::size_t c = 0; c < 3; ++c) sum[c] += kLinear[image.texels[4 * texel + c]];
    sum[3] += static_cast<float>(image.texels[4 * texel + 3]) / 255;
  }
  for (float& channel : sum) channel /= static_cast<float>(count);
  return sum;
}

}  // namespace

Rgba mean_color(const MeshPart& part, const TriangleIndices& corners, const Material& material) {
  const Vertex& a = part.vertices[corners[0]];
  const Vertex& b = part.vertices[corners[1]];
  const Vertex& c = part.vertices[corners[2]];
  Rgba color{1, 1, 1, 1};
  if (material.image) {
    color = mean_texel({{{a.uv[0], a.uv[1]}, {b.uv[0], b.uv[1]}, {c.uv[0], c.uv[1]}}}, material);
  }
  for (std::size_t i = 0; i < 4; ++i) color[i] *= (a.color[i] + b.color[i] + c.color[i]) / 3;
  return color;
}

void remove_transparent_triangles(MeshPart& part, const Material& material) {
  if (material.alpha_cutoff <= 0) return;
  std::erase_if(part.triangles, [&](const TriangleIndices& corners) {
    return mean_color(part, corners, material)[3] < material.alpha_cutoff;
  });
  remove_unused_vertices(part);
}

void remove_transparent_triangles(Scene& scene) {
  for (MeshPart& part : scene.parts)
    remove_transparent_triangles(part, scene.materials[part.material]);
  std::erase_if(scene.parts, [](const MeshPart& part) { return part.triangles.empty(); });
}

double to_srgb(double linear) {
  return saturate(linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

double to_linear(double srgb) {
  return srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4);
}

}  // namespace switchback::gltf
