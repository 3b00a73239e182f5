// Asks any number of servers for their status at once, and never blocks.
#pragma once

#include <cstdint>
#include <memory>

#include "common/net/query/status.h"
#include "common/platform/address.h"

namespace switchback {

inline constexpr double kQueryTimeout = 3;  // s for which a server may leave a request unanswered

struct QueryResult {
  enum class State : std::uint8_t { kAsking, kAnswered, kTimedOut };

  State state = State::kAsking;
  ServerStatus status;  // its text is valid UTF-8 without control characters
  double ping = 0;      // s, however seldom `poll` is called
};

class StatusQuery {
 public:
  // Throws std::runtime_error if it gets no socket.
  explicit StatusQuery(double timeout = kQueryTimeout);
  StatusQuery(const StatusQuery&) = delete;
  StatusQuery& operator=(const StatusQuery&) = delete;
  ~StatusQuery();

  // Does nothing while that server is being asked. An earlier result stands until there is a new
  // one. `now` is in seconds on any steady clock.
  void ask(const Address& server, double now);
  // Takes replies, repeats requests and gives up. Call it every frame.
  void poll(double now);

  // Null for a server that was never asked.
  const QueryResult* find(const Address& server) const;
  bool busy() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace switchback
