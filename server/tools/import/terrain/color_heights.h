// Heights that are coded in a picture's colors, as those of map tiles are.
#pragma once

#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {

// Makes the raster read such heights, if the options or the pixels say that it has them. `colors`
// gives 65,536 R + 256 G + B, and is null for a file with no colors. Throws InputError.
void decode_colors(const ReadRow& colors, const TerrainOptions& options, Raster& raster, Job& job);

}  // namespace switchback::importer
