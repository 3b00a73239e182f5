// What the program needs of each kind of import.
#pragma once

#include <functional>

#include "common/core/command_line.h"
#include "server/tools/import/frame/job.h"

namespace switchback::importer {

// Reads the job's source, and writes the level's text and files. The caller finishes the job.
using Import = std::function<void(Job&)>;

// Adds a kind's own options to its subcommand, and returns the import that they steer.
using AddOptions = Import (*)(CommandLine& command);

}  // namespace switchback::importer
