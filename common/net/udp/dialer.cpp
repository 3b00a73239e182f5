#include "common/net/udp/dialer.h"

#include "common/net/datagram.h"
#include "common/net/secret_random.h"

namespace switchback {

Address reachable(Address server) {
  if (server.host == 0) server.host = kLoopback;
  return server;
}

Address local_address(const UdpClientOptions& options) {
  return {options.link || reachable(options.server).is_loopback() ? kLoopback : 0, 0};
}

Dialer::Dialer() { fill_with_random(knock_.nonce); }

bool Dialer::hear(const Knock& reply) {
  if (reply.nonce != knock_.nonce) return false;
  reply_ = reply;
  return true;
}

Dialer::Step Dialer::next(double now) {
  const double deadline = deadline_.value_or(now + kPeerTimeout);
  deadline_ = deadline;
  if (reply_ && reply_->kind != Knock::Kind::kCookie) return Step::kGiveUp;
  if (reply_ && !tried_cookie_) {
    tried_cookie_ = true;
    knock_.cookie = reply_->cookie;
    deadline_ = now + kPeerTimeout;
    return Step::kConnect;
  }
  if (now > deadline) return Step::kGiveUp;
  if (now < next_knock_) return Step::kWait;
  next_knock_ = now + kKnockInterval;
  return Step::kKnock;
}

DisconnectReason Dialer::failure() const {
  if (!reply_ || reply_->kind == Knock::Kind::kCookie) return DisconnectReason::kNoAnswer;
  return reply_->kind == Knock::Kind::kFull ? DisconnectReason::kServerFull
                                            : DisconnectReason::kWrongVersion;
}

}  // namespace switchback
