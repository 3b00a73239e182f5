// Mends what a file of heights lacks. The time that each takes is linear in the samples.
#pragma once

#include "common/level/height_grid.h"
#include "server/tools/import/frame/progress.h"

namespace switchback::importer {

// Replaces each NaN, so that the ground runs on smoothly from the rest, of which there is some.
void fill_holes(HeightGrid& grid);

// Turns the terraces of heights that were rounded to `step` back into slopes. No height moves by
// more than half a step, so each still rounds to what it was.
void smooth_terraces(HeightGrid& grid, double step, Progress& progress);

}  // namespace switchback::importer
