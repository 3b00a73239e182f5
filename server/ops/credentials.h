// The server's store, key and secrets, as its settings name them.
#pragma once

#include <memory>
#include <string>

#include "common/net/secure_transport.h"
#include "server/ops/options.h"
#include "server/ops/store/store.h"

namespace switchback {

// Throws InputError for a database that it will not use, or cannot both read and write.
std::unique_ptr<Store> open_store(const ServerOptions& options);

// Throws InputError for a `--key-file` that is damaged or cannot be made.
ServerCredentials load_credentials(const ServerOptions& options, const Store& store);

// Both throw InputError for a token of the wrong length. The second reads a file's first line.
std::string checked_admin_token(std::string token);
std::string load_admin_token(const std::string& path);

}  // namespace switchback
