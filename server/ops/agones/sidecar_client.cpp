#include "server/ops/agones/sidecar_client.h"

#include <fmt/core.h>
#include <httplib.h>

#include <charconv>
#include <nlohmann/json.hpp>

namespace switchback {
namespace {

using nlohmann::json;

constexpr std::size_t kMaxSidecarResponseSize = 2 << 20;  // Kubernetes stores no object as large
constexpr std::size_t kMaxQuotedSize = 200;
const std::string kPlayers = "/v1beta1/lists/players";

// Protocol Buffers write a 64-bit number as a string, and may read it as either.
std::size_t to_count(const json& number) {
  if (!number.is_string()) return number.get<std::size_t>();
  const auto& text = number.get_ref<const std::string&>();
  std::size_t count = 0;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return count;
}

}  // namespace

SidecarClient::SidecarClient(std::uint16_t port, std::chrono::milliseconds timeout)
    : client_(std::make_unique<httplib::Client>("127.0.0.1", port)) {
  client_->set_connection_timeout(timeout);
  client_->set_read_timeout(timeout);
  client_->set_write_timeout(timeout);
  client_->set_tcp_nodelay(true);
}

SidecarClient::~SidecarClient() = default;

std::string SidecarClient::call(const char* method, const std::string& path,
                                const std::string& body) {
  httplib::Request request;
  request.method = method;
  request.path = path;
  request.body = body;
  if (!body.empty()) request.set_header("Content-Type", "application/json");
  std::string answer;
  request.content_receiver = [&](const char* data, std::size_t size, std::uint64_t, std::uint64_t) {
    answer.append(data, size);
    return answer.size() <= kMaxSidecarResponseSize && !canceled_;
  };
  httplib::Response response;
  httplib::Error error = httplib::Error::Canceled;
  const bool answered = !canceled_ && client_->send(request, response, error);
  if (answer.size() > kMaxSidecarResponseSize) {
    throw SidecarBadResponse(fmt::format("{} {}: the answer is over 2 MiB", method, path));
  }
  if (!answered) {
    const char* cause = error == httplib::Error::Connection ? "no connection" : "no whole answer";
    throw SidecarUnreachable(fmt::format("{} {}: {}", method, path, cause));
  }
  if (response.status / 100 != 2) {
    throw SidecarBadResponse(fmt::format("{} {}: status {}, {}", method, path, response.status,
                                         answer.substr(0, kMaxQuotedSize)));
  }
  return answer;
}

template <class Read>
auto SidecarClient::get(const std::string& path, Read read) {
  const std::string answer = call("GET", path);
  try {
    return read(json::parse(answer));
  } catch (const json::exception&) {
    throw SidecarBadResponse(
        fmt::format("GET {}: cannot read {}", path, answer.substr(0, kMaxQuotedSize)));
  }
}

SidecarClient::GameServer SidecarClient::game_server() {
  return get("/gameserver", [](const json& server) {
    const json::json_pointer annotation("/object_meta/annotations/agones.dev~1last-allocated");
    return GameServer{.state = server.at("status").at("state").get<std::string>(),
                      .last_allocated = server.value(annotation, "")};
  });
}

SidecarClient::List SidecarClient::players() {
  return get(kPlayers, [](const json& answer) {
    // A field that is zero or empty may be left out.
    List list;
    if (answer.contains("capacity")) list.capacity = to_count(answer.at("capacity"));
    if (answer.contains("values")) answer.at("values").get_to(list.values);
    return list;
  });
}

void SidecarClient::set_capacity(std::size_t capacity) {
  call("PATCH", kPlayers, json{{"capacity", std::to_string(capacity)}}.dump());
}

void SidecarClient::add_player(const std::string& value) {
  call("POST", kPlayers + ":addValue", json{{"value", value}}.dump());
}

void SidecarClient::remove_player(const std::string& value) {
  call("POST", kPlayers + ":removeValue", json{{"value", value}}.dump());
}

void SidecarClient::cancel() {
  canceled_ = true;
  client_->stop();
}

}  // namespace switchback
