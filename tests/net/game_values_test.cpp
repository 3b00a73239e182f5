// What passes between a mode and clients: game values one way, and messages the other.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "common/sim/physics_version.h"
#include "tests/net/fixtures.h"

namespace switchback {
namespace {

TEST(SentValues, ReachTheirAudienceAndLateJoinersAndGoWithTheirPlayer) {
  Session session(setup_on());
  SessionClient& first = session.join(kRoughLink);
  const ValueOwner player = of_player(first.replica->player_id());
  GameValues& values = session.authority.values();
  values.set(kOfWorld, "round", 3);
  values.set(player, "score", 7);
  values.set(of_vehicle(first.id()), "secret", "key", Audience::kOwner);
  const SessionClient& late = session.join(kRoughLink);
  session.run(2);
  EXPECT_EQ(first.replica->values().get(of_vehicle(first.id()), "secret"), Value("key"));
  EXPECT_TRUE(late.replica->values().get(of_vehicle(first.id()), "secret").is_null());
  EXPECT_EQ(late.replica->values().get(kOfWorld, "round"), Value(3));
  EXPECT_EQ(late.replica->values().get(player, "score"), Value(7));

  first.replica->leave();
  session.run(2);
  EXPECT_TRUE(late.replica->values().get(player, "score").is_null());
}

TEST(ModeMessages, AreHeardOnceAndShareTheLimitOfChat) {
  Session session(setup_on());
  Replica& replica = *session.join().replica;
  session.run(2);
  std::vector<Value> heard;
  session.after_server_tick = [&] {
    for (const PlayerMessage& message : session.authority.player_messages()) {
      EXPECT_EQ(message.player, replica.player_id());
      EXPECT_EQ(message.is_chat, heard.empty());
      heard.push_back(message.value);
    }
  };
  replica.say("hi");
  for (int number = 1; number < 20; ++number) replica.tell_mode(number);
  session.run(0.5);
  EXPECT_EQ(heard, (std::vector<Value>{"hi", 1, 2, 3, 4}));
}

TEST(ModeMessages, OneThatIsNoValueEndsTheConnection) {
  Session session(setup_on());
  RawPeer peer(session);
  peer.send(Hello{.physics = kPhysicsVersion});
  peer.send(ModeMessage{});
  peer.run(0.5);
  ASSERT_NE(peer.received<Dismissal>(), nullptr);
  EXPECT_EQ(peer.received<Dismissal>()->reason.code, ErrorCode::kBadClientMessage);
}

TEST(Departures, EachIsReportedOnceEvenAfterAKickBetweenTicks) {
  Session session(setup_on());
  Replica& leaver = *session.join().replica;
  const Replica& kicked = *session.join().replica;
  std::vector<std::uint32_t> gone;
  session.after_server_tick = [&] {
    for (const std::uint32_t player : session.authority.departures()) gone.push_back(player);
  };
  leaver.leave();
  session.run(0.5);
  session.authority.kick(kicked.player_id(), ErrorCode::kKicked);
  session.run(0.5);
  EXPECT_THAT(gone, testing::ElementsAre(leaver.player_id(), kicked.player_id()));
}

}  // namespace
}  // namespace switchback
