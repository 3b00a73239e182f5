// `switchback-import mesh`: a level from a glTF or GLB model.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "server/tools/import/job/subcommand.h"

namespace switchback::importer {

struct MeshOptions {
  double scale = 1;
  bool z_up = false;
  std::vector<std::string> surfaces;  // each as MATERIAL=SURFACE, or a SURFACE for all others
  std::vector<std::string> skipped;
  std::optional<std::size_t> max_triangles;
};

Import add_mesh_options(CommandLine& command);
void import_mesh(const MeshOptions& options, ImportJob& job);

}  // namespace switchback::importer
