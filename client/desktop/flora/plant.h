// A tree, a rock or a tuft of grass. They are looks only: nothing collides with them.
#pragma once

#include <cstdint>

#include "client/desktop/scene/mesh.h"

namespace switchback::desktop {

enum class Species : std::uint8_t { kPine, kBroadleaf, kBush, kRock, kGrass, kFlower };
inline constexpr std::size_t kSpeciesCount = 6;

// Things of a size, which are sown in plots of a size and seen about as far.
enum class Layer : std::uint8_t { kTrees, kShrubs, kGrass };

struct Plant {
  Species species = Species::kGrass;
  Vec3 foot;
  double height = 0;   // m
  double girth = 1;    // its width, as a share of the usual for its height
  double heading = 0;  // radians
  Color color;

  bool operator==(const Plant&) const = default;
};

}  // namespace switchback::desktop
