// The calls of Agones' REST API that the server makes, to its sidecar on loopback.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>

namespace httplib {
class Client;
}  // namespace httplib

namespace switchback {

// The sidecar is starting, has died or hangs.
class SidecarUnreachable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// It answered with an error, or with something that the API does not describe.
class SidecarBadResponse : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Every call waits for its answer, and throws one of the errors above.
class SidecarClient {
 public:
  struct GameServer {
    std::string state;           // such as "Ready"
    std::string last_allocated;  // changes with each allocation, and is empty before the first
  };

  struct List {
    std::size_t capacity = 0;
    std::set<std::string> values;
  };

  // A call fails once the sidecar has been silent for `timeout`.
  SidecarClient(std::uint16_t port, std::chrono::milliseconds timeout);
  ~SidecarClient();

  void ready() { call("POST", "/ready", "{}"); }
  void health() { call("POST", "/health", "{}"); }
  void allocate() { call("POST", "/allocate", "{}"); }
  void shutdown() { call("POST", "/shutdown", "{}"); }
  GameServer game_server();

  // These act on the list named "players".
  List players();
  void set_capacity(std::size_t capacity);
  void add_player(const std::string& value);
  void remove_player(const std::string& value);

  // Fails the call that is under way, and all later ones. For another thread to call.
  void cancel();

 private:
  std::string call(const char* method, const std::string& path, const std::string& body = "");
  template <class Read>
  auto get(const std::string& path, Read read);

  std::unique_ptr<httplib::Client> client_;
  std::atomic<bool> canceled_ = false;
};

}  // namespace switchback
