#include "common/net/enet/cookie_exchange.h"

#include <algorithm>

#include "common/net/datagram.h"
#include "common/net/encryption/secrets.h"

namespace switchback {
namespace {

// To ENet, two 0xff bytes mark a compressed datagram with a time, which none of ours is.
constexpr std::array<std::uint8_t, 4> kMagic{0xff, 0xff, 'S', 'B'};
constexpr std::size_t kCookieMessageSize = 18;

}  // namespace

Bytes encode_cookie_message(const CookieRequest& request) {
  Bytes bytes(kCookieMessageSize);
  std::ranges::copy(kMagic, bytes.begin());
  bytes[4] = request.version;
  bytes[5] = static_cast<std::uint8_t>(request.kind);
  std::ranges::copy(request.nonce, bytes.begin() + 6);
  for (std::size_t i = 0; i < 4; ++i) {
    bytes[14 + i] = static_cast<std::uint8_t>(request.cookie >> (24 - 8 * i));
  }
  return bytes;
}

std::optional<CookieRequest> decode_cookie_message(ByteView datagram) {
  if (datagram.size() != kCookieMessageSize || !std::ranges::equal(datagram.first(4), kMagic) ||
      datagram[5] > static_cast<std::uint8_t>(CookieRequest::Kind::kWrongVersion)) {
    return std::nullopt;
  }
  CookieRequest request{.version = datagram[4],
                        .kind = static_cast<CookieRequest::Kind>(datagram[5])};
  std::ranges::copy(datagram.subspan(6, 8), request.nonce.begin());
  for (const std::uint8_t byte : datagram.subspan(14))
    request.cookie = (request.cookie << 8) | byte;
  return request;
}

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
