// switchback-import track: a center line becomes a road to race on.
#pragma once

#include "server/tools/import/frame/subcommand.h"

namespace switchback::importer {

Import add_track_options(CommandLine& command);

}  // namespace switchback::importer
