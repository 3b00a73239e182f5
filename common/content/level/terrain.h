// Bakes the [terrain] table of a level file.
#pragma once

#include <string>
#include <vector>

#include "common/content/level/level_file.h"
#include "common/content/level/surface_table.h"
#include "common/core/error.h"
#include "common/level/level.h"

namespace switchback {

// A level that has only its terrain, and whatever a generator puts on it. Pictures are looked for
// relative to the file at `path`. With problems, the terrain may have no samples.
Level bake_terrain(const LevelFile& file, const std::string& path, const SurfaceTable& surfaces,
                   std::vector<Problem>& problems);

}  // namespace switchback
