// Runs a server on a real socket and the real clock.
#pragma once

#include "server/ops/options.h"

namespace switchback {

// Returns when the time is up or a stop signal has come, with every file whole.
void run_server(const ServerOptions& options);

}  // namespace switchback
