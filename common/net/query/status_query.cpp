#include "common/net/query/status_query.h"

#include <algorithm>

#include "common/platform/clock.h"

namespace switchback {

constexpr double kRetryWait = 0.5;  // s
constexpr int kMaxChallenges = 4;   // that are answered at once; later ones wait for a retry
constexpr int kMaxDatagramsAtOnce = 1024;

void StatusQuery::ask(const Address& server, double now) {
  results_.try_emplace(server);
  const auto [entry, is_new] = queries_.try_emplace(server, PendingQuery{.answered_at = now});
  if (is_new) send_request(server, entry->second, now);
}

void StatusQuery::poll(double now) {
  for (int i = 0; i < kMaxDatagramsAtOnce; ++i) {
    const std::optional<UdpSocket::Datagram> datagram = socket_.receive();
    if (!datagram) break;
    const auto entry = queries_.find(datagram->from);
    if (entry == queries_.end() || !on_datagram(*datagram, entry->second, now)) continue;
    finish(entry->first, entry->second);
    queries_.erase(entry);
  }
  const auto is_overdue = [&](const auto& entry) {
    return now - entry.second.answered_at >= timeout_;
  };
  for (auto& entry : queries_) {
    auto& [server, query] = entry;
    if (is_overdue(entry)) {
      finish(server, query);
    } else if (now >= query.retry_at) {
      socket_.send(server, a2s::encode_request(query.request));
      query.retry_at = now + kRetryWait;
    }
  }
  std::erase_if(queries_, is_overdue);
}

const QueryResult* StatusQuery::find(const Address& server) const {
  const auto found = results_.find(server);
  return found != results_.end() ? &found->second : nullptr;
}

void StatusQuery::send_request(const Address& server, PendingQuery& query, double now) const {
  query.first_sent_at = wall_seconds();
  socket_.send(server, a2s::encode_request(query.request));
  query.retry_at = now + kRetryWait;
}

bool StatusQuery::on_datagram(const UdpSocket::Datagram& datagram, PendingQuery& query,
                              double now) const {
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
void StatusQuery::finish(const Address& server, const PendingQuery& query) {
  results_[server] = query.has_info()
                         ? QueryResult{QueryResult::State::kAnswered, query.status, query.ping}
                         : QueryResult{QueryResult::State::kTimedOut};
}

}  // namespace switchback
