#include "common/net/enet/cookie_exchange.h"

#include "common/net/datagram.h"
#include "common/net/encryption/secrets.h"

namespace switchback {

CookieExchange::CookieExchange() { fill_with_random(request_.nonce); }

bool CookieExchange::accept_reply(const CookieReply& reply) {
  if (reply.nonce != request_.nonce) return false;
  reply_ = reply;
  return true;
}

CookieExchange::Step CookieExchange::next(double now) {
  const double deadline = deadline_.value_or(now + kPeerTimeout);
  deadline_ = deadline;
  if (reply_ && reply_->kind != CookieReply::Kind::kCookie) return Step::kGiveUp;
  if (reply_ && !tried_cookie_) {
    tried_cookie_ = true;
    request_.cookie = reply_->cookie;
    deadline_ = now + kPeerTimeout;
    return Step::kConnect;
  }
  if (now > deadline) return Step::kGiveUp;
  if (now < next_request_at_) return Step::kWait;
  next_request_at_ = now + kConnectRetryInterval;
  return Step::kSendRequest;
}

DisconnectReason CookieExchange::failure() const {
  if (!reply_ || reply_->kind == CookieReply::Kind::kCookie) return DisconnectReason::kNoAnswer;
  return reply_->kind == CookieReply::Kind::kFull ? DisconnectReason::kServerFull
                                                  : DisconnectReason::kWrongVersion;
}

}  // namespace switchback
