#include "common/content/level/scrap_shapes.h"

#include <algorithm>
#include <array>
#include <vector>

#include "common/core/random.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

using Loop = std::vector<Vec3>;

// Joins two loops that run counterclockwise as seen from beyond the second.
void add_band(const Loop& low, const Loop& high, std::uint8_t surface, Mesh& mesh) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  const auto count = static_cast<std::uint32_t>(low.size());
  mesh.vertices.insert(mesh.vertices.end(), low.begin(), low.end());
  mesh.vertices.insert(mesh.vertices.end(), high.begin(), high.end());
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t own = first + i;
    const std::uint32_t next = first + (i + 1) % count;
    mesh.triangles.push_back({{own, next, next + count}, surface});
    mesh.triangles.push_back({{own, next + count, own + count}, surface});
  }
}

// A band with both ends closed. The loops are convex.
void add_closed_band(const Loop& low, const Loop& high, std::uint8_t sides, std::uint8_t ends,
                     Mesh& mesh) {
  const auto bottom = static_cast<std::uint32_t>(mesh.vertices.size());
  const auto top = bottom + static_cast<std::uint32_t>(low.size());
  add_band(low, high, sides, mesh);
  for (std::uint32_t i = 1; i + 1 < low.size(); ++i) {
    mesh.triangles.push_back({{bottom, bottom + i + 1, bottom + i}, ends});
    mesh.triangles.push_back({{top, top + i, top + i + 1}, ends});
  }
}

Loop rectangle_loop(double back, double front, double half_width, double height) {
  return {{back, -half_width, height},
          {front, -half_width, height},
          {front, half_width, height},
          {back, half_width, height}};
}

// `first` and `second` are its radii, a quarter of a turn apart.
Loop round_loop(const Vec3& center, const Vec3& first, const Vec3& second, int sides) {
  Loop loop;
  for (int side = 0; side < sides; ++side) {
    const trig::SinCos turn = trig::sin_cos(2 * kPi * side / sides);
    loop.push_back(center + first * turn.cos + second * turn.sin);
  }
  return loop;
}

}  // namespace

// Ribs run up its two long sides, between a bottom rail and a top rail.
Mesh corrugated_mesh(const CorrugatedShape& shape) {
  constexpr double kRibPitch = 0.8;  // m
  constexpr double kMaxRibs = 256;
  const Vec3& size = shape.size_m;
  const Vec2 half = size.xy() * 0.5;
  const double rail = 0.05 * size.z;
  const double depth = std::min(0.12, 0.8 * half.y);
  const int folds = 2 * static_cast<int>(std::clamp(size.x / kRibPitch, 1.0, kMaxRibs));
  const auto outline = [&](double height) {
    Loop loop;
    for (const double way : {1, -1}) {
      for (int fold = 0; fold <= folds; ++fold) {
        loop.push_back(
            {way * (size.x * fold / folds - half.x), way * (depth * (fold % 2) - half.y), height});
      }
    }
    return loop;
  };
  Mesh mesh;
  add_band(outline(rail), outline(size.z - rail), 0, mesh);
  for (const double base : {0.0, size.z - rail}) {
    add_closed_band(rectangle_loop(-half.x, half.x, half.y, base),
                    rectangle_loop(-half.x, half.x, half.y, base + rail), 0, 0, mesh);
  }
  return mesh;
}

// Built in a unit box, and then stretched.
Mesh wreck_mesh(const WreckShape& shape, std::uint32_t copy) {
  constexpr double kWheelRadius = 0.075;  // of its length
  Random random((std::uint64_t{copy} << 32) + shape.seed);
  const auto dented = [&](Loop loop, double sag) {
    for (Vec3& point : loop) {
      point = {point.x * random.between(0.88, 1), point.y * random.between(0.85, 1),
               point.z - sag * random.unit()};
    }
    return loop;
  };
  Mesh mesh;
  const Loop sills = dented(rectangle_loop(-0.5, 0.5, 0.47, 0.1), 0.1);
  add_closed_band(sills, dented(rectangle_loop(-0.5, 0.5, 0.47, 0.68), 0.14), 0, 0, mesh);
  const Loop roof = dented(rectangle_loop(random.between(-0.34, -0.2), 0.1, 0.37, 1), 0.1);
  add_closed_band(rectangle_loop(-0.37, 0.25, 0.4, 0.52), roof, kTrimFace, 0, mesh);
  const double rise = std::min(kWheelRadius * shape.size_m.x / shape.size_m.z, 0.28);
  for (const Vec2 hub : {Vec2{-0.29, -0.5}, {0.29, -0.5}, {-0.29, 0.36}, {0.29, 0.36}}) {
    if (random.chance(0.2)) continue;
    const auto rim = [&](double y) {
      return round_loop({hub.x, y, rise}, kUp * rise, kForward * kWheelRadius, 6);
    };
    add_closed_band(rim(hub.y), rim(hub.y + 0.14), kTrimFace, kTrimFace, mesh);
  }
  for (Vec3& vertex : mesh.vertices) vertex = component_product(vertex, shape.size_m);
  return mesh;
}

Mesh tire_mesh(const TireShape& shape) {
  // Out from the axle and up, for a radius of 1.
  constexpr std::array<Vec2, 4> kSection{{{0.8, 0}, {1, 0.3}, {0.8, 0.6}, {0.45, 0.4}}};
  const auto loop = [&](std::size_t corner) {
    const Vec2 at = kSection[corner % kSection.size()] * shape.radius_m;
    return round_loop(kUp * at.y, kForward * at.x, kLeft * at.x, 8);
  };
  Mesh mesh;
  for (std::size_t i = 0; i < kSection.size(); ++i) add_band(loop(i), loop(i + 1), 0, mesh);
  return mesh;
}

}  // namespace switchback
