// A server's side of status queries: who gets an answer, and how often.
#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "common/core/bytes.h"
#include "common/net/encryption/address_cookies.h"
#include "common/net/query/status.h"
#include "common/net/token_bucket.h"
#include "common/platform/address.h"

namespace switchback {

// An address that has not returned a challenge gets only a challenge, which is no longer than what
// it sent, and nothing is remembered of it. So forged senders neither amplify nor use up answers.
class StatusResponder {
 public:
  static constexpr RateLimit kChallenges{.per_second = 2000, .burst = 500};
  static constexpr RateLimit kAnswers{.per_second = 200, .burst = 200};
  static constexpr RateLimit kAnswersToOneHost{.per_second = 20, .burst = 40};

  // `status` is called for each answer.
  explicit StatusResponder(std::function<ServerStatus()> status) : status_(std::move(status)) {}

  // Empty is no reply. `now` is in seconds.
  Bytes answer(const Address& from, ByteView query, double now);

 private:
  bool may_answer(std::uint32_t host, double now);

  std::function<ServerStatus()> status_;
  AddressCookies cookies_;
  TokenBucket challenges_;
  TokenBucket answers_;
  std::map<std::uint32_t, TokenBucket> hosts_;  // answered lately, so `kAnswers` bounds them
};

}  // namespace switchback
