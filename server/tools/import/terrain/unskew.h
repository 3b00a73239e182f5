// Squares up a grid whose columns lean on the ground, as they do far from the middle of some maps.
#pragma once

#include "common/level/height_grid.h"

namespace switchback::importer {

// Each row lies `skew` columns east of the one to its south, and slides there in a grid of
// `columns`. The corners that this leaves are NaN, as holes are.
HeightGrid unskewed(const HeightGrid& grid, double skew, int columns);

}  // namespace switchback::importer
