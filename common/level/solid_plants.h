// The shapes of solid trees and rocks. A client draws these very triangles, and leaves around them.
#pragma once

#include "common/level/level.h"

namespace switchback {

// A trunk or a rock that is one high, with its foot at the origin. It reaches into the ground, so
// that it leaves no gap on a slope.
Mesh unit_solid(SolidSpecies species);

// Where the unit solid stands and how it is turned, once it is scaled by the plant's height.
Vec3 foot_of(const SolidPlant& plant, const HeightGrid& terrain);
double heading_of(const SolidPlant& plant);  // radians

// A copy of the level's scenery, followed by the triangles of its solid plants.
Mesh scenery_with_plants(const Level& level);

}  // namespace switchback
