// The desktop client's main loop. input/action_mapper.h follows a key press to the replica.
#pragma once

#include "client/desktop/settings/options.h"

namespace switchback::desktop {

// Returns the exit status: 1 if the client ended without a server, and otherwise 0.
int run_client(const ClientOptions& options);

}  // namespace switchback::desktop
