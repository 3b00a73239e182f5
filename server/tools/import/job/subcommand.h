// What the program needs of each kind of import.
#pragma once

#include <functional>

#include "common/program/command_line.h"
#include "server/tools/import/job/import_job.h"

namespace switchback::importer {

// Reads the job's source, and writes its TOML text and its files. The caller finishes the job.
using Import = std::function<void(ImportJob&)>;

// Adds a kind's own options to its subcommand, and returns the import that uses them.
using AddOptions = Import (*)(CommandLine& command);

Import add_terrain_options(CommandLine& command);
Import add_track_options(CommandLine& command);
Import add_mesh_options(CommandLine& command);
Import add_vehicle_options(CommandLine& command);

}  // namespace switchback::importer
