// Reasons as codes: their texts, and their way from a server to a client.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "client/replica/connection/version_mismatch.h"
#include "common/core/error_code.h"
#include "common/sim/physics_version.h"
#include "proto/messages/rejoin.h"
#include "tests/net/fixtures.h"

namespace switchback {
namespace {

using testing::ElementsAre;

// What protocol 7 sent: message 0, and then one string.
Bytes refusal_of_protocol_7(const std::string& text) {
  BitWriter bits;
  bits.write_unsigned(0);
  bits.write_wide(text.size());
  bits.write_bytes(bytes_of(text));
  return {bits.bytes().begin(), bits.bytes().end()};
}

TEST(Reasons, EachCodeHasItsOwnKey) {
  std::set<std::string> keys;
  for (int code = 0; code < static_cast<int>(ErrorCode::kCount); ++code)
    EXPECT_TRUE(keys.insert(catalog_key(static_cast<ErrorCode>(code))).second);
  EXPECT_EQ(catalog_key(ErrorCode::kServerFull), "remote.server_full");
  EXPECT_EQ(Reason(static_cast<ErrorCode>(60000)).text(), "the server gave no reason");
  EXPECT_EQ(error_code_of(DisconnectReason::kWrongVersion), ErrorCode::kOtherVersion);
}

TEST(Reasons, AreTranslatedByCodeAndFreeTextIsLeftAlone) {
  const auto translate = [](const std::string& key) -> std::string_view {
    if (key == "remote.cannot_come") return "non: {0}";
    return key == "remote.vehicle_stuck" ? "bloqué à {0}" : "";
  };
  const Reason stuck(ErrorCode::kVehicleStuck, {"1, 2"});
  EXPECT_EQ(stuck.text(), "the vehicle is stuck at 1, 2");
  EXPECT_EQ(stuck.in_context(ErrorCode::kCannotCome).text(translate), "non: bloqué à 1, 2");
  EXPECT_EQ(Reason(ErrorCode::kKickedFor, {"{0} {:9}"}).text(translate),
            "you were kicked from the server: {0} {:9}");
}

TEST(Reasons, OddPatternsAndMissingArgumentsGiveBoundedText) {
  const auto with_pattern = [](std::string_view pattern, const std::string& argument) {
    return Reason(ErrorCode::kKickedFor, {argument}).text([&](const std::string& key) {
      return key == "remote.kicked_for" ? pattern : std::string_view();
    });
  };
  EXPECT_EQ(with_pattern("{1}{0:99}{", "a"), "{0:99}{");
  EXPECT_LE(with_pattern("{0}{0}{0}{0}", std::string(kMaxReasonSize, 'x')).size(),
            2 * kMaxReasonSize);
}

TEST(Reasons, ReachTheClientAsCodesAndAsPlainEnglish) {
  Session session(setup_on());
  Replica& replica = *session.join(kSlowLink).replica;
  const Reason own(ErrorCode::kUnlockRequested, {"Red"});
  replica.enter_nearest();
  session.run(0.5);
  session.authority.refuse(replica.player_id(), own);
  session.authority.announce(own);
  session.authority.kick(replica.player_id(), {ErrorCode::kKickedFor, {"a\nb"}});
  session.run(0.5);
  EXPECT_THAT(replica.take_coded_refusals(), ElementsAre(Reason(ErrorCode::kAlreadySeated), own));
  const std::vector<ChatLine> chat = replica.take_chat();
  ASSERT_EQ(chat.size(), 1U);
  EXPECT_EQ(chat[0].text, "Unlock your vehicle to let Red in.");
  EXPECT_EQ(chat[0].notice, own);
  EXPECT_EQ(replica.coded_end_reason().code, ErrorCode::kKickedFor);
  EXPECT_EQ(replica.end_reason(), "you were kicked from the server: a\\x0ab");
  EXPECT_FALSE(asks_to_rejoin(replica.end_reason()));
}

TEST(Reasons, AChangeOfLevelAsksToRejoin) {
  Session session(setup_on());
  const Replica& replica = *session.join().replica;
  session.authority.dismiss_all(ErrorCode::kLevelChange);
  session.run(0.5);
  EXPECT_EQ(replica.coded_end_reason().code, ErrorCode::kLevelChange);
  EXPECT_TRUE(asks_to_rejoin(replica.end_reason()));
}

TEST(Versions, AClientOfProtocol7IsAnsweredInBytesThatItReads) {
  Session session(setup_on());
  RawPeer old(session);
  old.send(Hello{.protocol = 7});
  old.run(0.5);
  ASSERT_EQ(old.messages.size(), 1U);
  EXPECT_EQ(encode_message(old.messages[0]),
            refusal_of_protocol_7("the server speaks protocol version " +
                                  std::to_string(kProtocolVersion) +
                                  ", and this client version 7; update the client"));
}

TEST(Versions, TheAnswerOfAServerOfProtocol7IsUnderstood) {
  const std::string text = "the server speaks protocol version 7, and this client version 8";
  MemoryNetwork network;
  const std::unique_ptr<Transport> server = network.listen();
  const std::unique_ptr<Transport> link = network.connect();
  Replica replica(*link, {});
  for (int tick = 0; tick < 60; ++tick) {
    const double now = tick / 60.0;
    replica.advance(now, {});
    for (const TransportEvent& event : server->poll(now)) {
      if (event.type == TransportEvent::Type::kMessage)
        server->send(event.peer, Channel::kMessages, refusal_of_protocol_7(text));
    }
    server->flush(now);
  }
  EXPECT_EQ(replica.coded_end_reason().code, ErrorCode::kProtocolMismatch);
  EXPECT_EQ(replica.end_reason(), "the server is older than this client: " + text);
}

TEST(Versions, ARefusalSaysWhichSideIsOlder) {
  Session session(setup_on());
  const Replica& replica = *session.join().replica;
  session.run(0.5);
  session.authority.dismiss_all({ErrorCode::kPhysicsMismatch, {"1000", "3"}});
  session.run(0.5);
  EXPECT_THAT(replica.end_reason(), testing::StartsWith("this client is older than the server: "));

  EXPECT_EQ(older_side({ErrorCode::kPhysicsMismatch, {"1", "3"}}), OlderSide::kServer);
  EXPECT_EQ(older_side({ErrorCode::kProtocolMismatch, {"version 1000, and 9"}}),
            OlderSide::kClient);
  EXPECT_EQ(older_side(Reason(ErrorCode::kOtherVersion)), OlderSide::kClient);
  for (const Reason& vague :
       {Reason(ErrorCode::kPhysicsMismatch), Reason(ErrorCode::kProtocolMismatch, {"no number"}),
        Reason(ErrorCode::kProtocolMismatch, {std::string(40, '9')}),
        Reason(ErrorCode::kKickedFor, {"1"})})
    EXPECT_EQ(older_side(vague), OlderSide::kNeither) << vague.text();
}

TEST(Versions, AStatusSaysWhichSideIsOlder) {
  const auto older = [](std::size_t protocol, std::size_t physics) {
    return older_side(ServerInfo{.protocol = protocol, .physics = physics});
  };
  EXPECT_EQ(older(kProtocolVersion, kPhysicsVersion), OlderSide::kNeither);
  EXPECT_EQ(older(0, 0), OlderSide::kServer);
  EXPECT_EQ(older(kProtocolVersion, kPhysicsVersion - 1), OlderSide::kServer);
  EXPECT_EQ(older(kProtocolVersion + 1, kPhysicsVersion), OlderSide::kClient);
}

}  // namespace
}  // namespace switchback
