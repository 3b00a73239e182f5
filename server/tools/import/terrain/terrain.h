// switchback-import terrain: a file of heights becomes ground to drive on.
#pragma once

#include "server/tools/import/frame/subcommand.h"

namespace switchback::importer {

Import add_terrain_options(CommandLine& command);

}  // namespace switchback::importer
