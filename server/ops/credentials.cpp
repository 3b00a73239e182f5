#include "server/ops/credentials.h"

#include <system_error>

#include "common/core/error.h"
#include "common/core/log.h"
#include "proto/messages/tuning.h"

namespace switchback {
namespace {

// Clients refuse a key that changes, so it is kept even when no folder was asked for.
Identity load_identity(const std::optional<std::string>& state_dir) {
  const std::optional<std::string> folder = state_dir ? state_dir : user_state_folder();
  if (folder && folder->empty()) throw InputError("--state-dir: names no folder");
  std::string trouble = "there is no home folder";
  try {
    if (folder) return load_or_create_identity(*folder + "/server.key");
  } catch (const std::system_error& error) {
    if (state_dir) throw InputError(fmt::format("--state-dir: {}", error.what()));
    trouble = error.what();
  }
  log::warning("the server's key lasts for this run only ({}); give --state-dir to keep it",
               trouble);
  return generate_identity();
}

}  // namespace

ServerCredentials load_credentials(const ServerOptions& options) {
  const std::string password = options.password_file ? load_password(*options.password_file) : "";
  return {.identity = load_identity(options.state_dir), .password = password};
}

std::string load_admin_token(const std::string& path) {
  std::string token = load_password(path);
  if (token.size() < kMinAdminTokenSize || token.size() > kMaxAdminTokenSize) {
    throw InputError(fmt::format("{}: an admin token has {} to {} bytes, and this has {}", path,
                                 kMinAdminTokenSize, kMaxAdminTokenSize, token.size()));
  }
  return token;
}

}  // namespace switchback
