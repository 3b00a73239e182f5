// Asks any number of servers for their status at once, and never blocks.
#pragma once

#include <cstdint>
#include <limits>
#include <map>

#include "common/net/query/a2s.h"
#include "common/platform/socket.h"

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
  explicit StatusQuery(double timeout = kQueryTimeout) : timeout_(timeout) {}

  // Does nothing while that server is being asked. An earlier result stands until there is a new
  // one. `now` is in seconds on any steady clock.
  void ask(const Address& server, double now);
  // Takes replies, repeats requests and gives up. Call it every frame.
  void poll(double now);

  // Null for a server that was never asked.
  const QueryResult* find(const Address& server) const;
  bool is_asking(const Address& server) const { return queries_.contains(server); }
  bool busy() const { return !queries_.empty(); }

 private:
  // One round with one server: a challenge, its info, and then its players.
  struct PendingQuery {
    double answered_at = 0;  // when it began, or last moved on
    double retry_at = 0;
    a2s::Request request;
    int challenges = 0;
    double first_sent_at = 0;  // of this request, in `wall_seconds`
    double ping = std::numeric_limits<double>::infinity();
    ServerStatus status;

    bool has_info() const { return request.kind == a2s::Request::Kind::kPlayers; }
  };

  void send_request(const Address& server, PendingQuery& query, double now) const;
  // Returns whether the round is complete.
  bool on_datagram(const UdpSocket::Datagram& datagram, PendingQuery& query, double now) const;
  void finish(const Address& server, const PendingQuery& query);

  double timeout_;
  UdpSocket socket_;
  std::map<Address, PendingQuery> queries_;
  std::map<Address, QueryResult> results_;
};

}  // namespace switchback
