// Junk and unfinished connects for a server on loopback, from many loopback addresses.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>

#include "common/core/random.h"
#include "common/net/transport.h"

namespace switchback {

// How far a connect goes. From kHandshake on it keeps answering ENet, and so never times out there.
enum class FloodStage : std::uint8_t {
  kCookieRequest,  // it gets a cookie, and does not use it
  kConnect,        // it sends ENet's connect, and ignores the answer
  kHandshake,      // it sends the handshake's first message, and not the third
  kSilence,        // it finishes the handshake, and never says hello
  kGarbage,        // it finishes the handshake, and sends something else than hello
};
inline constexpr std::size_t kStageCount = 5;

class Flood {
 public:
  explicit Flood(std::uint16_t port);
  Flood(const Flood&) = delete;
  Flood& operator=(const Flood&) = delete;
  ~Flood();

  // Sends a burst of junk, starts one connect, and keeps up the latest ones.
  void round();

  std::uint64_t junk_sent() const { return junk_sent_; }
  std::uint64_t reached(FloodStage stage) const {
    return reached_[static_cast<std::size_t>(stage)];
  }
  // Open connections that the server ended for want of room.
  std::uint64_t evicted() const { return evicted_; }

 private:
  struct Attempt;

  void start_attempt();
  void service(Attempt& attempt);
  Bytes junk();

  Address server_;
  Random random_{1};
  std::deque<Attempt> attempts_;
  std::uint32_t started_ = 0;
  std::uint64_t junk_sent_ = 0;
  std::uint64_t evicted_ = 0;
  std::array<std::uint64_t, kStageCount> reached_{};
};

}  // namespace switchback
