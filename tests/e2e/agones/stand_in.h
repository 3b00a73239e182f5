// A stand-in for Agones' sidecar, on loopback. It fails the test on any request whose method,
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

class StandIn {
 public:
  enum class Manner : std::uint8_t {
    kSound,
    kStarting,   // 503 to everything, as the gateway says until it reaches the SDK server
    kCutOff,     // the connection ends in the middle of the answer
    kForgetful,  // 200 to everything, and nothing is stored
    kGarbled,    // 200, with what is not JSON
    kEndless,    // an answer that trickles on until the caller hangs up
  };

  struct GameServer {
    Manner manner = Manner::kSound;
    std::string state = "Scheduled";
    bool has_list = true;
    std::size_t capacity = 10;
    std::set<std::string> players;
    std::map<std::string, int> calls;  // such as "POST /ready", whatever the answer
  };

  StandIn();
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn();

  std::uint16_t port() const;
  GameServer now() const;
  int calls(const std::string& call) const { return now().calls[call]; }
  void edit(const std::function<void(GameServer&)>& change);
  void behave(Manner manner) {
    edit([&](GameServer& server) { server.manner = manner; });
  }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace switchback
