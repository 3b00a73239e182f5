// A [[mesh]] table of a level file: scenery from a glTF model. docs/reference/level-file.md
// explains the keys.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

inline constexpr Rule kMeshMaterialsRule = any().at_most(4096);

struct MeshParams {
  std::string file;
  double scale = 1;
  double heading_deg = 0;
  Vec3 offset_m;
  std::vector<std::string> skip;
  std::string surface = "asphalt";
  std::map<std::string, std::string> materials;  // the surface of each that has its own

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("file", file, any().at_most(4096).required()),
       field("scale", scale, within(1e-6, 1e6)), field("heading_deg", heading_deg, within(360)),
       field("offset_m", offset_m, within(1e9)), field("skip", skip), field("surface", surface),
       field("materials", materials, kMeshMaterialsRule));
  }
};

}  // namespace switchback
