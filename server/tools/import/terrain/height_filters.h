// Filters that repair imported heights. The time that each takes is linear in the samples.
#pragma once

#include "common/level/height_grid.h"
#include "server/tools/import/job/progress.h"

namespace switchback::importer {

// Squares up a grid whose columns lean on the ground, as they do far from the middle of some maps.
// Each row lies `skew` columns east of the one to its south, and slides there in a grid of
// `columns`. The corners that this leaves are NaN, as holes are.
HeightGrid skew_corrected(const HeightGrid& grid, double skew, int columns);

// Replaces each NaN by smooth interpolation from the other samples.
void fill_nodata(HeightGrid& grid);

// Turns the terraces of heights that were rounded to `step` back into slopes. No height moves by
// more than half a step, so each still rounds to what it was.
void smooth_terraces(HeightGrid& grid, double step, Progress& progress);

}  // namespace switchback::importer
