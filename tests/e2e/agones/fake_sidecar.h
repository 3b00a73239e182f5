// A fake of Agones' sidecar, on loopback. It fails the test on any request whose method,
// route, content type or body is not as in Agones' sdk.swagger.json and beta.swagger.json.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

namespace switchback {

class FakeSidecar {
 public:
  enum class RoamBehavior : std::uint8_t {
    kNormal,
    kStarting,   // 503 to everything, as the gateway says until it reaches the SDK server
    kCutOff,     // the connection ends in the middle of the answer
    kForgetful,  // 200 to everything, and nothing is stored
    kGarbled,    // 200, with what is not JSON
    kEndless,    // an answer that trickles on until the caller hangs up
    kStalled,    // Kubernetes is slow to store a list: all but /health waits for the sidecar's lock
  };

  struct GameServer {
    RoamBehavior behavior = RoamBehavior::kNormal;
    std::string only_call;  // if set, all other calls are answered normally
    std::string state = "Scheduled";
    int allocations = 0;
    bool has_list = true;
    bool in_default_namespace = false;  // where every change of capacity is refused
    std::size_t fleet_capacity = 10;    // past which one is refused anywhere
    std::size_t capacity = 10;
    std::set<std::string> players;
    std::map<std::string, int> calls;  // such as "POST /ready", whatever the answer

    void allocate() {
      state = "Allocated";
      ++allocations;
    }
  };

  FakeSidecar();
  FakeSidecar(const FakeSidecar&) = delete;
  FakeSidecar& operator=(const FakeSidecar&) = delete;
  ~FakeSidecar();

  std::uint16_t port() const;
  GameServer game_server() const;
  int calls(const std::string& call) const { return game_server().calls[call]; }
  void edit(const std::function<void(GameServer&)>& change);
  void set_behavior(RoamBehavior behavior) {
    edit([&](GameServer& server) { server.behavior = behavior; });
  }

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace switchback
