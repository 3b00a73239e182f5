// The shapes of plants and rocks.
#include "client/desktop/vegetation/plant.h"
#include "client/visuals/mesh_builder.h"
#include "common/core/random.h"
#include "common/core/scalar.h"
#include "common/level/solid_plants.h"

namespace switchback::desktop {
namespace {

constexpr Material kBark{.color = {98, 72, 50}};
constexpr Material kStem{.color = {104, 156, 66}};

Material shaded(double brightness) {
  return {.color = color_of(Vec3{1, 1, 1} * brightness), .tinted = 255};
}

// The triangles that vehicles hit.
void add_solid(MeshBuilder& mesh, SolidSpecies species, const Material& material) {
  const Mesh solid = unit_solid(species);
  for (const MeshTriangle& triangle : solid.triangles) {
    const auto [a, b, c] = triangle.corners;
    mesh.triangle(solid.vertices[a], solid.vertices[b], solid.vertices[c], material);
  }
}

void add_fan(MeshBuilder& mesh, const Ring& ring, const Vec3& tip, const Material& material) {
  const bool upward = tip.z > ring.front().z;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec3& next = ring[(i + 1) % ring.size()];
    mesh.triangle(upward ? ring[i] : next, upward ? next : ring[i], tip, material);
  }
}

struct Facets {
  int rings = 0;
  int sides = 0;
};

// A rough ellipsoid of triangles, darker toward its bottom.
void add_lump(MeshBuilder& mesh, const Vec3& center, const Vec3& radii, Facets facets,
              Random& random) {
  std::vector<Ring> rings;
  for (int ring = 0; ring < facets.rings; ++ring) {
    const double latitude = kPi * ((ring + 1.1) / (facets.rings + 1.2) - 0.5);
    Ring& points = rings.emplace_back();
    for (int side = 0; side < facets.sides; ++side) {
      const double angle = 2 * kPi * (side + 0.5 * ring) / facets.sides;
      const Vec3 unit{std::cos(angle) * std::cos(latitude), std::sin(angle) * std::cos(latitude),
                      std::sin(latitude)};
      points.push_back(center + component_product(unit, radii) * random.between(0.92, 1.14));
    }
  }
  add_fan(mesh, rings.front(), center - kUp * (0.85 * radii.z), shaded(0.78));
  for (std::size_t ring = 0; ring + 1 < rings.size(); ++ring) {
    const Ring& low = rings[ring];
    const Ring& high = rings[ring + 1];
    for (std::size_t i = 0; i < low.size(); ++i) {
      const std::size_t next = (i + 1) % low.size();
      mesh.triangle(low[i], low[next], high[i], shaded(random.between(0.86, 0.94)));
      mesh.triangle(low[next], high[next], high[i], shaded(random.between(0.9, 1)));
    }
  }
  add_fan(mesh, rings.back(), center + kUp * radii.z, shaded(1));
}

void add_pine(MeshBuilder& mesh, bool coarse, Random& random) {
  add_solid(mesh, SolidSpecies::kPine, kBark);
  const int tiers = coarse ? 2 : 4;
  for (int tier = 0; tier < tiers; ++tier) {
    const double share = 1.0 * tier / tiers;
    const double base = mix(0.22, 0.92, share);
    Ring skirt = circle(kUp * base, kUp, mix(0.25, 0.05, share), coarse ? 5 : 8);
    if (!coarse) {
      for (Vec3& point : skirt) point.z += random.between(-0.018, 0.018);
      add_fan(mesh, skirt, kUp * (base - 0.04), shaded(0.7));
    }
    add_fan(mesh, skirt, kUp * std::min(base + (coarse ? 0.66 : 0.4), 1.0),
            shaded(mix(0.86, 1.04, share)));
  }
}

void add_broadleaf(MeshBuilder& mesh, bool coarse, Random& random) {
  add_solid(mesh, SolidSpecies::kBroadleaf, kBark);
  if (coarse) {
    add_lump(mesh, kUp * 0.62, {0.38, 0.38, 0.37}, {2, 5}, random);
    return;
  }
  add_lump(mesh, kUp * 0.71, {0.28, 0.28, 0.29}, {3, 7}, random);
  for (const Vec3& bough : {Vec3{0.2, 0.04, 0.5}, {-0.13, 0.17, 0.55}, {-0.09, -0.19, 0.47}}) {
    add_lump(mesh, bough, {0.21, 0.21, 0.19}, {2, 6}, random);
  }
}

void add_bush(MeshBuilder& mesh, bool coarse, Random& random) {
  add_lump(mesh, kUp * 0.35, {0.8, 0.75, 0.65}, {2, coarse ? 4 : 6}, random);
  if (!coarse) add_lump(mesh, {0.65, 0.2, 0.2}, {0.55, 0.55, 0.45}, {2, 5}, random);
}

void add_rock(MeshBuilder& mesh, bool /*coarse*/, Random& /*random*/) {
  add_solid(mesh, SolidSpecies::kRock, shaded(0.92));
}

// Seen from both sides.
void add_blade(MeshBuilder& mesh, const Vec3& root, const Vec3& tip, double width,
               const Material& material) {
  const Vec3 across = normalized(cross(tip, kUp), kLeft) * (width / 2);
  mesh.triangle(root - across, root + across, tip, material);
  mesh.triangle(root + across, root - across, tip, material);
}

void add_tuft(MeshBuilder& mesh, bool coarse, Random& random) {
  for (const Vec3& way : circle({}, kUp, 1, coarse ? 3 : 7)) {
    const Vec3 root = way * random.between(0.1, coarse ? 0.4 : 0.75) - kUp * 0.1;
    const Vec3 rise = kUp * random.between(0.75, 1.1);
    const Vec3 tip = root + way * random.between(0.15, 0.5) + rise;
    add_blade(mesh, root, tip, coarse ? 0.4 : 0.2, shaded(1));
  }
}

void add_flowers(MeshBuilder& mesh, bool coarse, Random& random) {
  for (const Vec3& way : circle({}, kUp, 1, 3)) {
    const Vec3 rise = kUp * random.between(0.7, 1);
    const Vec3 head = way * random.between(0.3, 0.8) + rise;
    const Ring petals = circle(head, kUp + way * 0.5, 0.13, coarse ? 3 : 5);
    add_fan(mesh, petals, head + kUp * 0.1, shaded(1));
    if (!coarse) add_blade(mesh, way * 0.25 - kUp * 0.1, head, 0.09, kStem);
  }
}

// Leaves sway by their height. Grass is lit as the ground is, and pales toward its tips.
SharedMesh finished(RenderMesh mesh, Species species) {
  const bool low = species == Species::kGrass || species == Species::kFlower;
  const double sway = species == Species::kRock ? 0 : low ? 1 : 0.07;
  for (Vertex& vertex : mesh.vertices) {
    const double height = saturate(vertex.position[2]);
    const bool is_trunk = !low && vertex.material.tinted == 0;
    vertex.material.gloss = static_cast<std::uint8_t>(is_trunk ? 0 : 255 * sway * height);
    if (low) vertex.normal = {0, 0, 1};
    if (species == Species::kGrass) vertex.material.color = shaded(mix(0.66, 1, height)).color;
  }
  return std::make_shared<const RenderMesh>(std::move(mesh));
}

}  // namespace

SharedMesh plant_mesh(Species species, bool coarse) {
  // In the order of `Species`.
  constexpr std::array kShapes{add_pine, add_broadleaf, add_bush, add_rock, add_tuft, add_flowers};
  static_assert(kShapes.size() == kSpeciesCount);
  MeshBuilder mesh;
  Random random(static_cast<std::uint64_t>(species));
  kShapes[static_cast<std::size_t>(species)](mesh, coarse, random);
  return finished(*mesh.finish(), species);
}

}  // namespace switchback::desktop
