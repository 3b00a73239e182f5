#include "common/net/query/status_responder.h"

#include "common/net/query/a2s.h"

namespace switchback {

Bytes StatusResponder::answer(const Address& from, ByteView query, double now) {
  const std::optional<a2s::Request> request = a2s::decode_request(query);
  if (!request) return {};
  if (!cookies_.accepts(request->challenge, from, now)) {
    if (!challenges_.take(kChallenges, now)) return {};
    return a2s::encode_reply(a2s::Challenge{cookies_.cookie_for(from, now)});
  }
  if (!may_answer(from.host, now)) return {};
  ServerStatus status = status_();
  if (request->kind == a2s::Request::Kind::kInfo) return a2s::encode_reply(std::move(status.info));
  return a2s::encode_reply(std::move(status.players));
}

bool StatusResponder::may_answer(std::uint32_t host, double now) {
  if (!answers_.has(kAnswers, now) || !hosts_[host].take(kAnswersToOneHost, now)) return false;
  std::erase_if(hosts_, [&](const auto& each) { return each.second.full(now); });
  return answers_.take(kAnswers, now);
}

}  // namespace switchback
