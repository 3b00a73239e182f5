// Whom a server answers, in virtual time and with no socket.
#include <gtest/gtest.h>

#include "common/net/query/a2s.h"
#include "common/net/query/status_responder.h"
#include "tests/unit/formats/damage.h"

namespace switchback {
namespace {

using Kind = a2s::Request::Kind;

class Responder : public testing::Test {
 protected:
  std::optional<a2s::Reply> ask(const Address& from, const a2s::Request& request, double now) {
    return a2s::decode_reply(responder.answer(from, a2s::encode_request(request), now));
  }
  std::uint32_t challenge_for(const Address& from, double now) {
    return std::get<a2s::Challenge>(ask(from, {}, now).value()).number;
  }
  bool is_answered(const Address& from, std::uint32_t challenge, double now) {
    return ask(from, {Kind::kInfo, challenge}, now) == a2s::Reply{status.info};
  }

  ServerStatus status{.info = {.name = "Pit", .players = 1}, .players = {{"Jo"}}};
  int asked = 0;
  StatusResponder responder{[this] {
    ++asked;
    return status;
  }};
};

TEST_F(Responder, AChallengeOpensBothQueriesToOneAddressForUnderAMinute) {
  const std::uint32_t challenge = challenge_for({1, 2}, 100);
  EXPECT_TRUE(is_answered({1, 2}, challenge, 100));
  EXPECT_EQ(ask({1, 2}, {Kind::kPlayers, challenge}, 119), a2s::Reply{status.players});
  EXPECT_FALSE(is_answered({1, 3}, challenge, 119));
  EXPECT_FALSE(is_answered({2, 2}, challenge, 119));
  EXPECT_FALSE(is_answered({1, 2}, challenge, 140));
}

TEST_F(Responder, AnUnprovenAddressNeverGetsMoreThanItSent) {
  Random random(1);
  int replies = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    Bytes query = a2s::encode_request({random.chance(0.5) ? Kind::kInfo : Kind::kPlayers});
    if (random.chance(0.5)) query = mutated(query, random);
    if (random.chance(0.3)) query.resize(random.below(query.size() + 1));
    const Bytes reply = responder.answer({1, 2}, query, trial);
    ASSERT_LE(reply.size(), query.size());
    replies += reply.empty() ? 0 : 1;
  }
  EXPECT_GT(replies, 1000);
  EXPECT_EQ(asked, 0);
}

TEST_F(Responder, AnEagerHostIsLimitedOverAllItsPortsAndOthersAreNot) {
  constexpr RateLimit kLimit = StatusResponder::kAnswersToOneHost;
  for (std::uint16_t port = 0; port < 1000; ++port) {
    const double now = port / 1000.0;
    is_answered({1, port}, challenge_for({1, port}, now), now);
  }
  EXPECT_NEAR(asked, kLimit.burst + kLimit.per_second, 1);
  EXPECT_TRUE(is_answered({2, 1}, challenge_for({2, 1}, 1), 1));
}

TEST_F(Responder, AllHostsTogetherAreLimited) {
  constexpr RateLimit kLimit = StatusResponder::kAnswers;
  for (std::uint32_t host = 0; host < 1000; ++host) {
    const double now = host / 1000.0;
    is_answered({host, 1}, challenge_for({host, 1}, now), now);
  }
  EXPECT_NEAR(asked, kLimit.burst + kLimit.per_second, 1);
}

TEST_F(Responder, ChallengesAreLimitedWithoutUsingUpAnswers) {
  const std::uint32_t challenge = challenge_for({1, 2}, 0);
  int replies = 0;
  for (int i = 0; i < 5000; ++i) replies += ask({1, 2}, {}, 1) ? 1 : 0;
  EXPECT_NEAR(replies, StatusResponder::kChallenges.burst, 1);
  EXPECT_TRUE(is_answered({1, 2}, challenge, 1));
}

}  // namespace
}  // namespace switchback
