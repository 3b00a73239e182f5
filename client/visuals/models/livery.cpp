#include "client/visuals/models/livery.h"

#include <optional>
#include <span>

#include <array>
#include "client/visuals/mesh_builder.h"
#include "client/visuals/models/materials.h"
#include "common/core/rotation.h"
#include "common/core/scalar.h"
#include "common/level/casts.h"
#include "common/vehicle/vehicle_look.h"

namespace switchback {
namespace {

constexpr double kMinPaint = 0.2;     // of the body's area
constexpr double kMaxRedBody = 0.05;  // of its area, past which red is its paint
constexpr double kTailLength = 0.15;  // of the body's
// Of the area that faces back there.
constexpr double kMinLamp = 0.002;
constexpr double kMaxLamp = 0.25;

bool is_white(const Vec3& shade) { return std::min({shade.x, shade.y, shade.z}) >= 0.85; }
bool is_red(const Vec3& shade) {
  return shade.x > 0.3 && std::max(shade.y, shade.z) < 0.42 * shade.x;
}

Vec3 color_at(const Texture& texture, Vec2 uv) {
  const std::uint8_t* texel = &texture.texels[3 * texture.texel_at(uv)];
  return components_of({texel[0], texel[1], texel[2]});
}

struct Face {
  std::span<Vertex> corners;
  Vec3 middle;
  Vec3 facing;  // as long as its area
  // Shares of its area.
  double white = 0;
  double red = 0;
};

// Samples it on a grid, which is finer on a large face.
void measure_colors(Face& face, std::span<const FloatVec3> uvs, const Texture* texture) {
  constexpr double kSampleSpacing = 0.05;  // m
  constexpr int kMaxSteps = 12;
  const int steps = static_cast<int>(
      std::min<double>(1 + std::sqrt(length(face.facing)) / kSampleSpacing, kMaxSteps));
  const double share = 2.0 / (steps * (steps + 1));
  for (int i = 0; i < steps; ++i) {
    for (int j = 0; i + j < steps; ++j) {
      const double second = (i + 1.0 / 3) / steps;
      const double third = (j + 1.0 / 3) / steps;
      const std::array weights{1 - second - third, second, third};
      Vec3 shade;
      Vec3 uv;
      for (std::size_t k = 0; k < 3; ++k) {
        shade += components_of(face.corners[k].material.color) * weights[k];
        uv += widen(uvs[k]) * weights[k];
      }
      if (texture != nullptr) shade = component_product(shade, color_at(*texture, uv.xy()));
      face.white += is_white(shade) ? share : 0;
      face.red += is_red(shade) ? share : 0;
    }
  }
}

std::vector<Face> faces_of(RenderMesh& body) {
  std::vector<Face> faces;
  std::size_t first = 0;
  for (const TextureRun& run : body.runs) {
    for (const std::size_t end = first + run.count; first < end; first += 3) {
      const std::span corners = std::span(body.vertices).subspan(first, 3);
      const Vec3 a = widen(corners[0].position);
      const Vec3 b = widen(corners[1].position);
      const Vec3 c = widen(corners[2].position);
      faces.push_back({corners, (a + b + c) / 3, cross(b - a, c - a) / 2});
      measure_colors(faces.back(), std::span(body.uvs).subspan(first, 3), run.texture.get());
    }
  }
  return faces;
}

// The bounds of the tail's faces that look back, without the mirrors, wings and aerials that the
// whole body's take in.
Box tail_panel(const RenderMesh& body) {
  const double tail = mix(body.bounds.min.x, body.bounds.max.x, kTailLength);
  const auto corner = [&](std::size_t i) { return widen(body.vertices[i].position); };
  Vec3 sum;
  Vec3 squares;
  double area = 0;
  for (std::size_t i = 0; i < body.vertices.size(); i += 3) {
    const double back = -cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i)).x;
    if (back <= 0 || corner(i).x + corner(i + 1).x + corner(i + 2).x > 3 * tail) continue;
    // The midpoints of a triangle's edges give its second moments exactly.
    for (std::size_t k = 0; k < 3; ++k) {
      const Vec3 at = (corner(i + k) + corner(i + (k + 1) % 3)) / 2;
      sum += at * back;
      squares += component_product(at, at) * back;
      area += back;
    }
  }
  if (area == 0) return body.bounds;
  // A rectangle reaches √3 deviations from its middle.
  const Vec3 middle = sum / area;
  const Vec3 spread = component_max(squares / area - component_product(middle, middle), {});
  return Box::around(middle, {0, std::sqrt(3 * spread.y), std::sqrt(3 * spread.z)});
}

// Where a ray from outside the body first meets it.
std::optional<Vec3> first_hit(const RenderMesh& body, const Vec3& from, const Vec3& along) {
  const Vec3 to = from + along * (1 + 4 * length(body.bounds.half_size()));
  const auto corner = [&](std::size_t i) { return widen(body.vertices[i].position); };
  std::optional<double> share;
  for (std::size_t i = 0; i < body.vertices.size(); i += 3) {
    share =
        nearer_hit(share, cast_ray(Triangle{{corner(i), corner(i + 1), corner(i + 2)}}, from, to));
  }
  return share ? std::optional(mix(from, to, *share)) : std::nullopt;
}

}  // namespace

bool mark_brake_lights(RenderMesh& body) {
  const double tail = mix(body.bounds.min.x, body.bounds.max.x, kTailLength);
  std::vector<Face> faces = faces_of(body);
  double redness = 0;
  for (const Face& face : faces) redness += length(face.facing) * (face.red - kMaxRedBody);
  if (redness > 0) return false;
  std::erase_if(faces,
                [&](const Face& face) { return face.middle.x > tail || face.facing.x >= 0; });
  double whole = 0;
  double red = 0;
  for (const Face& face : faces) {
    whole -= face.facing.x;
    red -= face.facing.x * face.red;
  }
  if (red <= kMinLamp * whole || red > kMaxLamp * whole) return false;
  for (const Face& face : faces) {
    for (Vertex& corner : face.corners) corner.material.brake_glow = face.red > 0 ? 255 : 0;
  }
  return true;
}

SharedTexture with_paint_mask(const Texture& texture) {
  RenderTexture masked{texture, std::vector<std::uint8_t>(texture.area())};
  for (std::size_t i = 0; i < masked.paint.size(); ++i) {
    // Both fade, so that shading which is drawn into the white leaves no edges.
    const auto [darkest, lightest] =
        std::minmax({texture.texels[3 * i], texture.texels[3 * i + 1], texture.texels[3 * i + 2]});
    const double share =
        smoothstep((darkest - 110) / 70.0) * smoothstep((60 - lightest + darkest) / 30.0);
    masked.paint[i] = static_cast<std::uint8_t>(std::lround(255 * share));
  }
  return std::make_shared<const RenderTexture>(std::move(masked));
}

bool paint_white(RenderMesh& body) {
  double white = 0;
  double whole = 0;
  for (const Face& face : faces_of(body)) {
    white += length(face.facing) * face.white;
    whole += length(face.facing);
  }
  if (white <= kMinPaint * whole) return false;
  for (Vertex& vertex : body.vertices)
    vertex.material.tinted = is_white(components_of(vertex.material.color)) ? 255 : 0;
  return true;
}

SharedMesh added_brake_lights(const RenderMesh& body) {
  const Box panel = tail_panel(body);
  const Vec3 half = panel.half_size();
  const Vec3 lamp{0.025, 0.16 * half.y, std::min(0.15 * half.z, 0.07)};
  const double tail = mix(body.bounds.min.x, body.bounds.max.x, kTailLength);
  MeshBuilder mesh;
  for (const double side : {-0.65, 0.65}) {
    // At the first height where the body is behind both ends of it.
    for (const double height : {0.1, -0.15, 0.35, -0.4, -0.65}) {
      const Vec3 from{body.bounds.min.x - 1, side * half.y, panel.center().z + height * half.z};
      const std::optional<Vec3> left = first_hit(body, from + kLeft * lamp.y, kForward);
      const std::optional<Vec3> right = first_hit(body, from - kLeft * lamp.y, kForward);
      if (!left || !right || std::max(left->x, right->x) > tail) continue;
      mesh.box(component_min(*left, *right) - Vec3{lamp.x, 0, lamp.z},
               component_max(*left, *right) + Vec3{lamp.x, 0, lamp.z}, materials::kTaillight, 0.01);
      break;
    }
  }
  SharedMesh lights = mesh.finish();
  return lights->vertices.empty() ? nullptr : lights;
}

SharedMesh pennant(const RenderMesh& body) {
  const Vec3 half = body.bounds.half_size();
  const Vec3 above = body.bounds.center() + component_product(half, {-0.8, 0.4, 2});
  const Vec3 foot = first_hit(body, above, -kUp).value_or(body.bounds.center());
  const double size = std::clamp(0.22 * half.x, 0.2, 1.0);
  const Vec3 top{foot.x - 0.2 * size, foot.y, body.bounds.max.z + 1.2 * size};
  MeshBuilder mesh;
  mesh.cylinder(foot, top, 0.02 * size, materials::kTrim);
  // A wedge, so that it shows from behind as well.
  const Vec3 tip = top + Vec3{-1, 0, -0.3} * size;
  mesh.loft(
      {{tip, tip, tip}, {top, top + Vec3{0, -0.14, -0.6} * size, top + Vec3{0, 0.14, -0.6} * size}},
      plain(materials::kPaint), materials::kPaint);
  return mesh.finish();
}

}  // namespace switchback
