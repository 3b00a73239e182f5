#include "client/desktop/menu/local_server.h"

#include <algorithm>
#include <utility>

#include "common/content/toml/toml_node.h"
#include "common/core/bytes.h"
#include "common/net/encryption/identity.h"
#include "common/net/encryption/secrets.h"
#include "common/platform/clock.h"
#include "common/platform/input_file.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"

namespace switchback::desktop {
namespace {

// The server takes up to a second to disconnect other players and close the router's port.
constexpr std::chrono::milliseconds kShutdownTimeout{2000};

constexpr std::size_t kMaxReadyFileSize = 4096;  // bytes
constexpr double kMappingReadPeriod = 0.25;      // s
constexpr const char* kPortMappingFlag = "--port-mapping";

std::string text_at(const TomlNode& root, std::string_view key) {
  return std::string(root.find(key).value_or(TomlNode{}).text);
}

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
                                     fmt::format("--port={}", host.open ? host.port : 0), "--level",
                                     host.level,

                                     "--ai-debug"};
  if (!host.mode.empty()) arguments.push_back("--mode=" + host.mode);
  // Said either way, so that no variable of the user's opens the port unasked.
  arguments.emplace_back(host.open && host.port_mapping ? kPortMappingFlag : "--no-port-mapping");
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
  if (std::ranges::count(arguments, kPortMappingFlag) > 0) {
    arguments.push_back("--port-mapping-file=" + mapping_folder_.emplace().path() + "/mapping");
    port_mapping_.emplace();
  }
  // Its log is passed on as text, whatever the user's variables ask for.
  arguments.insert(arguments.end(), {"--ready-file=" + folder + "/ready", "--log-format=text"});
  server_.emplace(program, arguments);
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
  if (!endpoint_) read_ready_file();
  if (mapping_folder_ && steady_seconds() >= next_mapping_read_) read_port_mapping();
}

void LocalServer::read_ready_file() {
  const std::string path = secrets_->path() + "/ready";
  const std::optional<std::string> ready = read_file_if_exists(path, kMaxReadyFileSize);
  if (!ready) return;
  const TomlNode root = parse_toml(*ready, path);
  endpoint_ = {{kLoopback, resolve_address(text_at(root, "address")).port},
               parse_key(text_at(root, "key")).value_or(PublicKey{})};
  secrets_.reset();
}

void LocalServer::read_port_mapping() {
  next_mapping_read_ = steady_seconds() + kMappingReadPeriod;
  const std::string path = mapping_folder_->path() + "/mapping";
  const std::optional<std::string> text = read_file_if_exists(path, kMaxReadyFileSize);
  if (!text) return;
  const TomlNode root = parse_toml(*text, path);
  if (const auto state = port_mapping_state(text_at(root, "state")))
    port_mapping_ = {*state, resolve_address(text_at(root, "address"))};
}

}  // namespace switchback::desktop
