// The server's key and password.
#pragma once

#include "common/net/secure_transport.h"
#include "server/ops/options.h"

namespace switchback {

// Throws InputError for a damaged file, or a `--state-dir` that cannot be written.
ServerCredentials load_credentials(const ServerOptions& options);

// The first line of a file. Throws InputError, also for a token of the wrong length.
std::string load_admin_token(const std::string& path);

}  // namespace switchback
