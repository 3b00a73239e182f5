// The server's key and password.
#pragma once

#include "common/net/secure_transport.h"
#include "server/ops/options.h"

namespace switchback {

// Throws InputError for a damaged file, or a `--state-dir` that cannot be written.
ServerCredentials load_credentials(const ServerOptions& options);

}  // namespace switchback
