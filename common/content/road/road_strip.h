// The triangles of a road that is built as a strip: its pavement, and all that runs beside it.
#pragma once

#include "common/content/road/road_layout.h"

namespace switchback {

// Its banks reach down to the terrain, so that must have its final shape.
void add_road_strip(const RoadLayout& road, const HeightGrid& terrain, Mesh& mesh);

}  // namespace switchback
