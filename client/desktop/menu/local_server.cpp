#include "client/desktop/menu/local_server.h"

#include <utility>

#include "common/core/bytes.h"
#include "common/core/log.h"
#include "common/core/output_file.h"
#include "common/net/identity.h"
#include "common/net/secret_random.h"

namespace switchback::desktop {
namespace {

// The server takes up to a second to say farewell to other players.
constexpr std::chrono::milliseconds kShutdownTimeout{2000};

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

std::optional<std::string_view> word_after(std::string_view message, std::string_view opening) {
  if (!message.starts_with(opening)) return std::nullopt;
  message.remove_prefix(opening.size());
  return message.substr(0, message.find_first_of(" ,"));
}

}  // namespace

std::vector<std::string> server_arguments(const HostSettings& host) {
  return {host.open ? "--bind=0.0.0.0" : "--bind=127.0.0.1",
          fmt::format("--port={}", host.open ? host.port : 0),
          "--level",
          host.level,
          fmt::format("--mode={}", enum_names(host.mode)[static_cast<std::size_t>(host.mode)]),
          fmt::format("--ai={}", std::min(host.ai, most_ai(host.mode))),
          "--ai-debug"};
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
  // Its log is read here, whatever the user's variables ask for.
  arguments.insert(arguments.end(), {"--log-format=text", "--log-level=info"});
  server_.emplace(program, std::move(arguments));
}

LocalServer::~LocalServer() {
  server_->stop(endpoint_ ? kShutdownTimeout : std::chrono::milliseconds{});
  for (const std::string& line : server_->take_lines()) log::info("server: {}", message_of(line));
}

void LocalServer::poll() {
  // In this order, so that the last words of a server that has ended are all there.
  exit_status_ = server_->status();
  for (const std::string& line : server_->take_lines()) read_line(line);
}

void LocalServer::read_line(std::string_view line) {
  const std::string_view message = message_of(line);
  log::info("server: {}", message);
  if (line.starts_with("switchback-server: ")) error_ = message;
  if (endpoint_) return;
  if (const auto hex = word_after(message, "the server's key is ")) {
    key_ = parse_key(*hex).value_or(key_);
  }
  if (const auto address = word_after(message, "listening on ")) {
    endpoint_ = {{kLoopback, resolve_address(*address).port}, key_};
    secrets_.reset();
  }
}

}  // namespace switchback::desktop
