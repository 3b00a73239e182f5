#include "common/level/solid_plants.h"

#include <array>
#include <cstdint>

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

// Stored levels name these shapes only by species, so a change here changes their physics.
constexpr std::uint32_t kPlantSides = 5;

Vec2 around_plant(double sides) {
  const trig::SinCos turn = trig::sin_cos(2 * kPi * sides / kPlantSides);
  return {turn.cos, turn.sin};
}

// It tapers to a point inside the crown.
Mesh unit_trunk(double radius, double top) {
  Mesh mesh;
  for (std::uint32_t side = 0; side < kPlantSides; ++side) {
    const Vec2 at = around_plant(side) * radius;
    mesh.vertices.push_back({at.x, at.y, -0.2});
    mesh.triangles.push_back({{side, (side + 1) % kPlantSides, kPlantSides}});
  }
  mesh.vertices.push_back(kUp * top);
  return mesh;
}

// Two uneven rings, each closed by a fan of triangles.
Mesh unit_boulder() {
  constexpr std::array<double, kPlantSides> kLowRadii{1.35, 1, 1.2, 1.15, 0.95};
  constexpr std::array<Vec2, kPlantSides> kShoulders{
      {{0.7, 0.75}, {0.62, 1}, {0.8, 0.85}, {0.6, 0.7}, {0.72, 0.6}}};  // out and up
  Mesh mesh;
  for (std::uint32_t side = 0; side < kPlantSides; ++side) {
    const Vec2 low = around_plant(side) * kLowRadii[side];
    const Vec2 high = around_plant(side + 0.5) * kShoulders[side].x;
    mesh.vertices.push_back({low.x, low.y, -0.7});
    mesh.vertices.push_back({high.x, high.y, kShoulders[side].y});
    const std::uint32_t own = 2 * side;
    const std::uint32_t next = 2 * ((side + 1) % kPlantSides);
    mesh.triangles.push_back({{own, next, own + 1}});
    mesh.triangles.push_back({{next, next + 1, own + 1}});
    if (own == 0 || next == 0) continue;
    mesh.triangles.push_back({{0, next, own}});
    mesh.triangles.push_back({{3, (own + 3) % (2 * kPlantSides), (next + 3) % (2 * kPlantSides)}});
  }
  return mesh;
}

}  // namespace

Mesh unit_solid(SolidSpecies species) {
  if (species == SolidSpecies::kRock) return unit_boulder();
  return species == SolidSpecies::kPine ? unit_trunk(0.036, 0.9) : unit_trunk(0.055, 0.9);
}

Vec3 foot_of(const SolidPlant& plant, const HeightGrid& terrain) {
  return {plant.x, plant.y, terrain.height_at({plant.x, plant.y})};
}

double heading_of(const SolidPlant& plant) { return 2 * kPi * plant.heading / 256; }

Mesh scenery_with_plants(const Level& level) {
  Mesh mesh = level.scenery;
  if (!level.vegetation) return mesh;
  const std::array shapes{unit_solid(SolidSpecies::kPine), unit_solid(SolidSpecies::kBroadleaf),
                          unit_solid(SolidSpecies::kRock)};
  for (const SolidPlant& plant : level.vegetation->plants) {
    const Mesh& shape = shapes[static_cast<std::size_t>(plant.species)];
    const Frame frame =
        Pose{foot_of(plant, level.terrain), from_rotation_vector(kUp * heading_of(plant))}.frame();
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Vec3& vertex : shape.vertices)
      mesh.vertices.push_back(frame.to_world(vertex * plant.height));
    for (const MeshTriangle& triangle : shape.triangles) {
      const auto [a, b, c] = triangle.corners;
      mesh.triangles.push_back({{first + a, first + b, first + c}, level.vegetation->surface});
    }
  }
  return mesh;
}

}  // namespace switchback
