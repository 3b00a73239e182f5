// Triangle meshes for the shapes that fill a scrapyard.
#pragma once

#include <cstdint>

#include "common/content/level/solid_params.h"

namespace switchback {

// The surface, in a shape's own mesh, of the faces that are dark whatever the solid's surface is.
inline constexpr std::uint8_t kTrimFace = 1;

Mesh corrugated_mesh(const CorrugatedShape& shape);
// Each `copy` is crushed in another way. Its windows and its wheels are trim.
Mesh wreck_mesh(const WreckShape& shape, std::uint32_t copy);
Mesh tire_mesh(const TireShape& shape);

}  // namespace switchback
