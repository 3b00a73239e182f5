#include "server/ops/credentials.h"

#include <system_error>

#include "common/core/error.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"
#include "proto/messages/tuning.h"

namespace switchback {

// Clients refuse a key that changes, so it is kept even when no folder was asked for.
std::unique_ptr<Store> open_store(const ServerOptions& options) {
  const auto folder = options.state_dir ? options.state_dir : user_state_folder();
  if (!folder)
    throw InputError("there is no home folder for the server's key and bans; give --state-dir");
  try {
    auto store = std::make_unique<Store>(*folder);
    log::info("stored data is in {}", *folder);
    return store;
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (options.state_dir)
      throw InputError(fmt::format("{}: {}", options.state_dir_origin, error.what()));
    throw InputError(
        fmt::format("{}. The server keeps its key and bans there: mend that, or give --state-dir",
                    error.what()));
  }
}

ServerCredentials load_credentials(const ServerOptions& options, const Store& store) {
  try {
    const auto& file = options.key_file;
    return {.identity = file ? load_or_create_identity(*file) : store.identity(),
            .password = options.password,
            .behind_proxy = options.behind_proxy};
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("the key file {}: {}", *options.key_file, error.what()));
  }
}

std::string checked_admin_token(std::string token) {
  if (token.size() < kMinAdminTokenSize || token.size() > kMaxAdminTokenSize) {
    throw InputError(fmt::format("an admin token has {} to {} bytes, and this has {}",
                                 kMinAdminTokenSize, kMaxAdminTokenSize, token.size()));
  }
  return token;
}

std::string load_admin_token(const std::string& path) {
  const std::string token = load_password(path);
  try {
    return checked_admin_token(token);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace switchback
