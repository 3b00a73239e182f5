// Changes to a terrain once it has its heights: surfaces from a picture, and patches.
#pragma once

#include <span>
#include <vector>

#include "common/content/image/png_reader.h"
#include "common/content/level/level_file.h"
#include "common/content/level/surface_table.h"
#include "common/core/error.h"
#include "common/level/height_grid.h"

namespace switchback {

// Stretches the map over the grid. Each opaque pixel gives the surface whose paint is nearest.
void paint_from_map(const Picture& map, const SurfaceTable& surfaces, HeightGrid& grid,
                    std::vector<Problem>& problems);

void apply_patches(std::span<const PatchParams> patches, const SurfaceTable& surfaces,
                   HeightGrid& grid, std::vector<Problem>& problems);

}  // namespace switchback
