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
struct Inquiry {
  double answered_at = 0;  // when it began, or last moved on
  double retry_at = 0;
  a2s::Request request;
  int challenges = 0;
  double first_left = 0;  // of this request, in `wall_seconds`
  double ping = std::numeric_limits<double>::infinity();
  ServerStatus status;

  bool has_info() const { return request.kind == a2s::Request::Kind::kPlayers; }
};

}  // namespace

struct StatusQuery::Asking {
  double timeout = 0;
  UdpSocket socket;
  std::map<Address, Inquiry> inquiries;
  std::map<Address, QueryResult> results;

  void send_request(const Address& server, Inquiry& inquiry, double now) const {
    inquiry.first_left = wall_seconds();
    socket.send(server, a2s::encode_request(inquiry.request));
    inquiry.retry_at = now + kRetryWait;
  }

  // Returns whether the round is complete.
  bool take(const UdpSocket::Datagram& datagram, Inquiry& inquiry, double now) const {
    std::optional<a2s::Reply> reply = a2s::decode_reply(datagram.bytes);
    if (!reply) return false;
    const auto* challenge = std::get_if<a2s::Challenge>(&*reply);
    auto* info = std::get_if<ServerInfo>(&*reply);
    const bool is_stale = challenge != nullptr ? challenge->number == inquiry.request.challenge
                                               : inquiry.has_info() == (info != nullptr);
    if (is_stale) return false;
    // The least of the round trips has the least waiting for the server's tick, and a request that
    // was repeated can only give too much.
    inquiry.ping = std::min(inquiry.ping, std::max(datagram.arrived_at - inquiry.first_left, 0.0));

    if (challenge != nullptr) {
      inquiry.request.challenge = challenge->number;
      if (++inquiry.challenges > kMaxChallenges) return false;
    } else if (info != nullptr) {
      inquiry.status.info = std::move(*info);
      inquiry.request.kind = a2s::Request::Kind::kPlayers;
    } else {
      inquiry.status.players = std::move(std::get<a2s::Players>(*reply));
      return true;
    }
    inquiry.answered_at = now;
    send_request(datagram.from, inquiry, now);
    return false;
  }

  // A server that tells its info and keeps its players to itself has still answered.
  void finish(const Address& server, const Inquiry& inquiry) {
    results[server] = inquiry.has_info()
                          ? QueryResult{QueryResult::State::kAnswered, inquiry.status, inquiry.ping}
                          : QueryResult{QueryResult::State::kTimedOut};
  }
};

StatusQuery::StatusQuery(double timeout) : asking_(std::make_unique<Asking>()) {
  asking_->timeout = timeout;
}
StatusQuery::~StatusQuery() = default;

void StatusQuery::ask(const Address& server, double now) {
  asking_->results.try_emplace(server);
  const auto [entry, is_new] = asking_->inquiries.try_emplace(server, Inquiry{.answered_at = now});
  if (is_new) asking_->send_request(server, entry->second, now);
}

void StatusQuery::poll(double now) {
  Asking& asking = *asking_;
  for (int i = 0; i < kMaxDatagramsAtOnce; ++i) {
    const std::optional<UdpSocket::Datagram> datagram = asking.socket.receive();
    if (!datagram) break;
    const auto entry = asking.inquiries.find(datagram->from);
    if (entry == asking.inquiries.end() || !asking.take(*datagram, entry->second, now)) continue;
    asking.finish(entry->first, entry->second);
    asking.inquiries.erase(entry);
  }
  const auto is_overdue = [&](const auto& entry) {
    return now - entry.second.answered_at >= asking.timeout;
  };
  for (auto& entry : asking.inquiries) {
    auto& [server, inquiry] = entry;
    if (is_overdue(entry)) {
      asking.finish(server, inquiry);
    } else if (now >= inquiry.retry_at) {
      asking.socket.send(server, a2s::encode_request(inquiry.request));
      inquiry.retry_at = now + kRetryWait;
    }
  }
  std::erase_if(asking.inquiries, is_overdue);
}

const QueryResult* StatusQuery::find(const Address& server) const {
  const auto found = asking_->results.find(server);
  return found != asking_->results.end() ? &found->second : nullptr;
}

bool StatusQuery::busy() const { return !asking_->inquiries.empty(); }

}  // namespace switchback
