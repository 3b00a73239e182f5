// A level with the indexes that queries need. It never changes, so any number of worlds and threads
// may share one.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "common/level/level.h"
#include "common/level/rail_line.h"
#include "common/level/terrain_index.h"
#include "common/level/triangle_tree.h"

namespace switchback {

struct CompiledLevel {
  // The level must be free of problems (see `find_problems`).
  explicit CompiledLevel(std::shared_ptr<const Level> level);

  // Null unless there is such a route, and it has a length.
  const RailLine* rail(std::size_t route, bool reverse) const;
  // Whether a solid trunk or rock may reach into the box.
  bool has_plant_in(const Box& box) const;

  std::shared_ptr<const Level> source;
  TerrainIndex terrain;
  std::shared_ptr<const Mesh> solids;  // the scenery, and any solid trees and rocks
  TriangleTree scenery;                // of those
  std::vector<TriangleTree> movers;    // each in its own frame
  std::vector<RailLine> rails;         // each route forward, then in reverse
  // For each surface, what a probe's sinkage is multiplied by. Empty if no surface is soft.
  std::vector<double> softness;
};

}  // namespace switchback
