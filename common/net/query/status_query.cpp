#include "common/net/query/status_query.h"

#include <algorithm>
#include <limits>
#include <map>

#include "common/net/query/a2s.h"
#include "common/platform/clock.h"
#include "common/platform/socket.h"

namespace switchback {
namespace {

constexpr double kRetryWait = 0.5;  // s
constexpr int kMaxChallenges = 4;   // that are answered at once; later ones wait for a retry
constexpr int kMaxDatagramsAtOnce = 1024;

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

}  // namespace

struct StatusQuery::Impl {
  double timeout = 0;
  UdpSocket socket;
  std::map<Address, PendingQuery> queries;
  std::map<Address, QueryResult> results;

  void send_request(const Address& server, PendingQuery& query, double now) const {
    query.first_sent_at = wall_seconds();
    socket.send(server, a2s::encode_request(query.request));
    query.retry_at = now + kRetryWait;
  }

  // Returns whether the round is complete.
  bool on_datagram(const UdpSocket::Datagram& datagram, PendingQuery& query, double now) const {
    std::optional<a2s::Reply> reply = a2s::decode_reply(datagram.bytes);
    if (!reply) return false;
    const auto* challenge = std::get_if<a2s::Challenge>(&*reply);
    auto* info = std::get_if<ServerInfo>(&*reply);
    const bool is_stale = challenge != nullptr ? challenge->number == query.request.challenge
                                               : query.has_info() == (info != nullptr);
    if (is_stale) return false;
    // The least of the round trips has the least waiting for the server's tick, and a request that
    // was repeated can only give too much.
    query.ping = std::min(query.ping, std::max(datagram.arrived_at - query.first_sent_at, 0.0));

    if (challenge != nullptr) {
      query.request.challenge = challenge->number;
      if (++query.challenges > kMaxChallenges) return false;
    } else if (info != nullptr) {
      query.status.info = std::move(*info);
      query.request.kind = a2s::Request::Kind::kPlayers;
    } else {
      query.status.players = std::move(std::get<a2s::Players>(*reply));
      return true;
    }
    query.answered_at = now;
    send_request(datagram.from, query, now);
    return false;
  }

  // A server that tells its info and keeps its players to itself has still answered.
  void finish(const Address& server, const PendingQuery& query) {
    results[server] = query.has_info()
                          ? QueryResult{QueryResult::State::kAnswered, query.status, query.ping}
                          : QueryResult{QueryResult::State::kTimedOut};
  }
};

StatusQuery::StatusQuery(double timeout) : impl_(std::make_unique<Impl>()) {
  impl_->timeout = timeout;
}
StatusQuery::~StatusQuery() = default;

void StatusQuery::ask(const Address& server, double now) {
  impl_->results.try_emplace(server);
  const auto [entry, is_new] = impl_->queries.try_emplace(server, PendingQuery{.answered_at = now});
  if (is_new) impl_->send_request(server, entry->second, now);
}

void StatusQuery::poll(double now) {
  Impl& impl = *impl_;
  for (int i = 0; i < kMaxDatagramsAtOnce; ++i) {
    const std::optional<UdpSocket::Datagram> datagram = impl.socket.receive();
    if (!datagram) break;
    const auto entry = impl.queries.find(datagram->from);
    if (entry == impl.queries.end() || !impl.on_datagram(*datagram, entry->second, now)) continue;
    impl.finish(entry->first, entry->second);
    impl.queries.erase(entry);
  }
  const auto is_overdue = [&](const auto& entry) {
    return now - entry.second.answered_at >= impl.timeout;
  };
  for (auto& entry : impl.queries) {
    auto& [server, query] = entry;
    if (is_overdue(entry)) {
      impl.finish(server, query);
    } else if (now >= query.retry_at) {
      impl.socket.send(server, a2s::encode_request(query.request));
      query.retry_at = now + kRetryWait;
    }
  }
  std::erase_if(impl.queries, is_overdue);
}

const QueryResult* StatusQuery::find(const Address& server) const {
  const auto found = impl_->results.find(server);
  return found != impl_->results.end() ? &found->second : nullptr;
}

bool StatusQuery::busy() const { return !impl_->queries.empty(); }

}  // namespace switchback
