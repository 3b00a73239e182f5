#include "server/tools/import/job/vehicle_preview.h"

#include <array>
#include <cmath>
#include <vector>

#include "common/core/rotation.h"
#include "server/tools/import/job/canvas.h"

namespace switchback::importer {
namespace {

constexpr Vec3 kBackdrop{0.72, 0.78, 0.85};
constexpr Vec3 kArrowColor{0.85, 0.1, 0.1};
constexpr Vec3 kWheelRingColor{1, 0.85, 0.1};

Vec3 vertex_of(const LookPart& part, const LookMesh& mesh, std::size_t index) {
  const float* at = &mesh.positions[3 * index];
  return part.origin + Vec3{at[0], at[1], at[2]};
}

Box bounds_of(const LookPart& part) {
  Box bounds;
  for (const LookMesh& mesh : part.meshes) {
    for (std::size_t i = 0; i < mesh.vertex_count(); ++i)
      bounds = bounds.with(vertex_of(part, mesh, i));
  }
  return bounds;
}

Vec3 color_from_bytes(const std::uint8_t* bytes) {
  return Vec3{1.0 * bytes[0], 1.0 * bytes[1], 1.0 * bytes[2]} / 255;
}

// `view` takes the vehicle onto the canvas.
void draw_part(const VehicleLook& look, const LookPart& part, const Frame& view, Canvas& canvas) {
  for (const LookMesh& mesh : part.meshes) {
    for (std::size_t first = 0; first < mesh.corners.size(); first += 3) {
      std::array<Vec3, 3> corners;
      Basis colors;
      Basis uvs;
      for (const auto& [i, own] :
           {std::pair{0U, &Basis::forward}, {1U, &Basis::left}, {2U, &Basis::up}}) {
        const std::size_t index = mesh.corners[first + i];
        corners[i] = view.to_world(vertex_of(part, mesh, index));
        colors.*own = color_from_bytes(&mesh.finishes[4 * index]);
        if (mesh.texture) uvs.*own = {mesh.uvs[2 * index], mesh.uvs[2 * index + 1], 0};
      }
      const Vec3 light =
          lit({0.8, 0.8, 0.8}, cross(corners[1] - corners[0], corners[2] - corners[0]));
      canvas.fill(corners, [&](const Vec3& weights) {
        const Vec3 color = component_product(colors.to_world(weights), light);
        if (!mesh.texture) return color;
        const Texture& texture = look.textures[*mesh.texture];
        const std::size_t texel = texture.texel_at(uvs.to_world(weights).xy());
        return component_product(color, color_from_bytes(&texture.texels[3 * texel]));
      });
    }
  }
}

void draw_ring(const Vec3& center, double radius, Canvas& canvas) {
  constexpr int kSteps = 32;
  const auto point = [&](int step) {
    return center.xy() +
           Vec2{std::cos(2 * kPi * step / kSteps), std::sin(2 * kPi * step / kSteps)} * radius;
  };
  for (int step = 0; step < kSteps; ++step)
    canvas.line(point(step), point(step + 1), 3, kWheelRingColor);
}

}  // namespace

std::string draw_preview(const VehicleLook& look) {
  Box bounds = bounds_of(look.body);
  for (const LookWheel& wheel : look.wheels) bounds = bounds.with(bounds_of(wheel.part));
  const Vec3 half = bounds.half_size();
  const double reach = length(half);
  const double gap = 0.15 * reach;
  const auto view_at = [&](Vec2 middle, const Basis& turn) {
    return Frame{Vec3{middle.x, middle.y, 0} - turn.to_world(bounds.center()), turn};
  };
  const Quat from_right = from_rotation_vector(kForward * radians(-90));
  const Quat from_corner =
      from_rotation_vector(kForward * radians(-70)) * from_rotation_vector(kUp * radians(-50));
  const std::array views{view_at({-half.x - gap, half.z + gap}, basis_of(from_right)),
                         view_at({-half.x - gap, -half.y - gap}, {}),
                         view_at({reach, half.z - half.y}, basis_of(from_corner))};
  Box shown;
  for (const Frame& view : views) shown = shown.with(world_bounds(view, bounds));
  Canvas canvas(shown.grown(gap));
  canvas.cover(canvas.view(), [&](Vec2 /*at*/, const auto& put) { put(-2 * reach, kBackdrop); });
  for (const Frame& view : views) {
    draw_part(look, look.body, view, canvas);
    for (const LookWheel& wheel : look.wheels) draw_part(look, wheel.part, view, canvas);
  }
  for (const LookWheel& wheel : look.wheels)
    draw_ring(views[0].to_world(wheel.part.origin), bounds_of(wheel.part).half_size().z, canvas);
  const Vec2 tip{-half.x / 2 - gap, 0};
  for (const Vec2 back : {Vec2{-half.x, 0}, {-gap, gap / 2}, {-gap, -gap / 2}})
    canvas.line(tip, tip + back, 5, kArrowColor);
  return canvas.png();
}

}  // namespace switchback::importer
