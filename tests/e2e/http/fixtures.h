// A real server on loopback, its players, and an HTTP client that can also misbehave.
#pragma once

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <list>
#include <nlohmann/json.hpp>
#include <thread>

#include "client/replica/replica.h"
#include "common/net/secure_transport.h"
#include "common/net/udp_transport.h"
#include "tests/support/process/programs.h"

namespace switchback {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

struct Reply {
  int status = 0;  // 0 if none came
  std::string head;
  std::string body;

  Json json() const { return Json::parse(body); }
};

class TcpClient {
 public:
  explicit TcpClient(const Address& server)
      : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in name{.sin_family = AF_INET, .sin_port = htons(server.port)};
    name.sin_addr.s_addr = htonl(server.host);
    const timeval timeout{.tv_sec = kTestTimeout.count()};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    EXPECT_EQ(connect(socket_, reinterpret_cast<sockaddr*>(&name), sizeof name), 0);
  }
  TcpClient(const TcpClient&) = delete;
  TcpClient& operator=(const TcpClient&) = delete;
  ~TcpClient() { close(socket_); }

  void send_text(const std::string& text) const {
    send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
  }
  void close_own_half() const { shutdown(socket_, SHUT_WR); }
  // Sends the text, and reads until the server closes the connection.
  Reply ask(const std::string& text) const {
    send_text(text);
    std::string all;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = recv(socket_, buffer.data(), buffer.size(), 0)) > 0;) {
      all.append(buffer.data(), static_cast<std::size_t>(count));
    }
    const std::size_t end = all.find("\r\n\r\n");
    if (end == std::string::npos) return {};
    return {std::stoi(all.substr(all.find(' '))), all.substr(0, end), all.substr(end + 4)};
  }

 private:
  int socket_;
};

struct TestPlayer {
  TestPlayer(const Address& server, const ReplicaSettings& settings,
             const ClientCredentials& credentials)
      : transport(secure_client(connect_udp({server}), credentials)),
        replica(*transport, settings) {}

  bool drives() const { return !ended() && replica.own_vehicle() != kNoVehicle; }
  bool ended() const { return replica.phase() == Phase::kEnded; }

  std::unique_ptr<Transport> transport;
  Replica replica;
};

class HttpServerFixture : public testing::Test {
 protected:
  void start(Words words = {}) {
    words.insert(words.end(), {"--http", "0", "--state-dir", folder.path("state")});
    if (!token.empty()) {
      words.insert(words.end(), {"--admin-token-file", folder.write("token", token + "\n")});
    }
    server.emplace(words);
    http = resolve_address(server->http_address());
    game = resolve_address(server->address());
    ASSERT_TRUE(wait_until([&] { return get("/healthz").status == 200; }));
  }

  Reply ask(const std::string& method_and_path, const std::string& headers,
            const std::string& body = "") const {
    return TcpClient(http).ask(method_and_path + " HTTP/1.1\r\nHost: localhost\r\n" + headers +
                               "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" +
                               body);
  }
  static std::string bearer_header(const std::string& secret) {
    return "Authorization: Bearer " + secret + "\r\n";
  }
  Reply get(const std::string& path) const { return ask("GET " + path, bearer_header(token)); }
  Reply post(const std::string& route, const Json& body = Json::object()) const {
    return ask("POST /admin/" + route, bearer_header(token), body.dump());
  }
  Json players() const { return get("/admin/players").json().at("players"); }
  // By its name and labels.
  double metric(const std::string& name) const {
    const std::string page = get("/metrics").body;
    const std::size_t at = page.find('\n' + name + ' ');
    return at != std::string::npos ? std::stod(page.substr(at + name.size() + 2, 40)) : -1;
  }

  // Returns once it drives or has been refused.
  TestPlayer& join(const ReplicaSettings& settings = {},
                   const ClientCredentials& credentials = {}) {
    TestPlayer& player = test_players.emplace_back(game, settings, credentials);
    EXPECT_TRUE(play_until([&] { return player.drives() || player.ended(); }));
    return player;
  }
  bool play_until(const std::function<bool()>& done) {
    return wait_until([&] {
      for (TestPlayer& player : test_players) {
        for (const double now = steady_seconds(); player.replica.advance(now, {});) continue;
      }
      return done();
    });
  }
  Reason wait_for_end(const TestPlayer& player) {
    play_until([&] { return player.ended(); });
    return player.replica.coded_end_reason();
  }

  TemporaryDirectory folder;
  std::string token = "a token with %41 and + in it";
  std::optional<ServerProcess> server;
  Address http;
  Address game;
  std::list<TestPlayer> test_players;
};

}  // namespace switchback
