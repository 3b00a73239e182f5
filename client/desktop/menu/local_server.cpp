#include "client/desktop/menu/local_server.h"

#include <utility>

#include "common/content/toml/toml_node.h"
#include "common/core/bytes.h"
#include "common/net/encryption/identity.h"
#include "common/net/encryption/secrets.h"
#include "common/platform/input_file.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"

namespace switchback::desktop {
namespace {

// The server takes up to a second to disconnect other players.
constexpr std::chrono::milliseconds kShutdownTimeout{2000};

constexpr std::size_t kMaxReadyFileSize = 4096;  // bytes

std::string random_token() {
  std::array<std::uint8_t, 32> bytes{};
  fill_with_random(bytes);
  return to_hex(bytes);
}

// What follows the time and the level of a line of the log.
std::string_view message_of(std::string_view line) {
  const std::size_t colon = line.find(": ");
  return colon == std::string_view::npos ? line : line.substr(colon + 2);
}

}  // namespace

std::vector<std::string> server_arguments(const HostSettings& host) {
  std::vector<std::string> arguments{host.open ? "--bind=0.0.0.0" : "--bind=127.0.0.1",
                                     fmt::format("--port={}", host.open ? host.port : 0),
                                     "--level",
                                     host.level,
                                     fmt::format("--ai={}", host.ai),
                                     "--ai-debug"};
  if (!host.mode.empty()) arguments.push_back("--mode=" + host.mode);
  return arguments;
}

LocalServer::LocalServer(const std::string& program, std::vector<std::string> arguments,
                         const std::string& password)
    : admin_token_(random_token()) {
  const std::string& folder = secrets_.emplace().path();
  // In files, since any user can read a program's arguments.
  const auto pass = [&](const std::string& name, const std::string& secret) {
    write_private_file(folder + "/" + name, secret + "\n");
    arguments.push_back(fmt::format("--{1}-file={0}/{1}", folder, name));
  };
  pass("admin-token", admin_token_);
  if (!password.empty()) pass("password", password);
  // Its log is passed on as text, whatever the user's variables ask for.
  arguments.insert(arguments.end(), {"--ready-file=" + folder + "/ready", "--log-format=text"});
  server_.emplace(program, std::move(arguments));
}

LocalServer::~LocalServer() {
  server_->stop(endpoint_ ? kShutdownTimeout : std::chrono::milliseconds{});
  for (const std::string& line : server_->take_lines()) log::info("server: {}", message_of(line));
}

void LocalServer::poll() {
  // In this order, so that the last lines of a server that has ended are all there.
  exit_status_ = server_->status();
  for (const std::string& line : server_->take_lines()) {
    log::info("server: {}", message_of(line));
    if (line.starts_with("switchback-server: ")) error_ = message_of(line);
  }
  if (endpoint_) return;
  const std::string path = secrets_->path() + "/ready";
  const std::optional<std::string> ready = read_file_if_exists(path, kMaxReadyFileSize);
  if (!ready) return;
  const TomlNode root = parse_toml(*ready, path);
  const auto text_of = [&](std::string_view key) {
    return std::string(root.find(key).value_or(TomlNode{}).text);
  };
  endpoint_ = {{kLoopback, resolve_address(text_of("address")).port},
               parse_key(text_of("key")).value_or(PublicKey{})};
  secrets_.reset();
}

}  // namespace switchback::desktop
