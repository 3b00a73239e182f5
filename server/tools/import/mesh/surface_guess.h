// Which surface each of a model's materials stands for.
#pragma once

#include <string>
#include <vector>

#include <map>
#include "common/content/gltf/scene.h"
#include "server/tools/import/job/import_job.h"
#include "server/tools/import/mesh/spawn_search.h"

namespace switchback::importer {

struct MaterialSurface {
  std::string surface;  // empty for a material that no triangle has
  SpawnGround ground_type = SpawnGround::kOther;
};

// One for each material: as `choices` say, which are those of --surface, or else by its name or by
// the name of the one node that has it.
std::vector<MaterialSurface> choose_surfaces(const gltf::Scene& scene,
                                             const std::vector<std::string>& choices,
                                             ImportJob& job);

// By the name of each material that is used.
std::map<std::string, std::string> surfaces_by_material(const gltf::Scene& scene,
                                                        const std::vector<MaterialSurface>& uses);

}  // namespace switchback::importer
