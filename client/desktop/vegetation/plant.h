// A tree, a rock or a tuft of grass. Only those that the level lists are solid.
#pragma once

#include <array>
#include <cstdint>

#include "client/visuals/mesh.h"

namespace switchback::desktop {

enum class Species : std::uint8_t { kPine, kBroadleaf, kBush, kRock, kGrass, kFlower };
inline constexpr std::size_t kSpeciesCount = 6;

// Plants of about one size, which share a size of cell and a draw distance.
enum class PlantLayer : std::uint8_t { kTrees, kShrubs, kGrass };

struct VegetationDetail {
  std::array<double, 3> ranges{};  // m within which each layer is drawn
  double smallest_fine = 0;        // height over distance; anything less has its coarse mesh
};

struct Plant {
  Species species = Species::kGrass;
  Vec3 foot;
  double height = 0;       // m
  double width_scale = 1;  // its width, as a share of the usual for its height
  double heading = 0;      // radians
  double range_share = 1;  // of its layer's, so that a wood thins out with distance and has no edge
  Color color;

  bool operator==(const Plant&) const = default;
};

// One high, with its foot at the origin. A tinted face's color multiplies the plant's own, and
// `gloss` is how far a vertex sways in the wind. A `coarse` one has a fraction of the triangles.
SharedMesh plant_mesh(Species species, bool coarse);

}  // namespace switchback::desktop
