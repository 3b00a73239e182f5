// A level's solids and road markings as mesh instances.
#pragma once

#include <vector>

#include "client/visuals/mesh_instance.h"
#include "common/level/level.h"

namespace switchback {

class Scenery {
 public:
  explicit Scenery(const Level& level);

  // Appends every mover as it stands at `time`. `level` is the one that this was made from.
  void add_movers(const Level& level, double time, std::vector<MeshInstance>& instances) const;

  const std::vector<MeshInstance>& tiles() const { return tiles_; }
  // In the order of the level's, each in its own frame.
  const std::vector<SharedMesh>& movers() const { return movers_; }

 private:
  std::vector<MeshInstance> tiles_;  // each about an origin of its own, so that floats stay exact
  std::vector<SharedMesh> movers_;
};

}  // namespace switchback
