// The bytes of status queries, against https://developer.valvesoftware.com/wiki/Server_queries.
#include "common/net/query/a2s.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/net/datagram.h"
#include "common/platform/log.h"
#include "tests/unit/formats/damage.h"

namespace switchback::a2s {
namespace {

using namespace std::string_view_literals;

Bytes packet(std::string_view payload) {
  Bytes bytes{0xff, 0xff, 0xff, 0xff};
  append(bytes, bytes_of(payload));
  return bytes;
}

template <class T>
T through_the_wire(const T& sent) {
  return std::get<T>(decode_reply(encode_reply(sent)).value());
}

// The page's examples.
constexpr auto kValvesInfo =
    "I\x02game2xs.com Counter-Strike Source #1\0de_dust\0cstrike\0Counter-Strike: Source\0"
    "\xf0\x00\x05\x10\x04"
    "dl\0\0"
    "1.0.0.22\0"sv;
constexpr auto kValvesPlayers =
    "D\x02\x01[D]---->T.N.W<----\0\x0e\0\0\0\xb4\x97\x00\x44"
    "\x02Killer !!!\0\x05\0\0\0\x69\x24\xd9\x43"sv;

TEST(A2s, RequestsAndChallengesAreValves) {
  const std::vector<std::pair<Request, std::string_view>> cases{
      {{Request::Kind::kInfo}, "TSource Engine Query\0"sv},
      {{Request::Kind::kInfo, 0xea5e080a}, "TSource Engine Query\0\x0a\x08\x5e\xea"sv},
      {{Request::Kind::kPlayers}, "U\xff\xff\xff\xff"sv},
      {{Request::Kind::kPlayers, 0xea5e080a}, "U\x0a\x08\x5e\xea"sv}};
  for (const auto& [request, payload] : cases) {
    EXPECT_EQ(encode_request(request), packet(payload));
    EXPECT_EQ(decode_request(packet(payload)), request);
  }
  EXPECT_EQ(encode_reply(Challenge{0xea5e080a}), packet("A\x0a\x08\x5e\xea"));
  for (const auto payload : {""sv, "U"sv, "TSource Engine Query"sv, "V\xff\xff\xff\xff"sv}) {
    EXPECT_EQ(decode_request(packet(payload)), std::nullopt) << printable(payload);
  }
}

TEST(A2s, ValvesExamplesAreRead) {
  const auto info = std::get<ServerInfo>(decode_reply(packet(kValvesInfo)).value());
  EXPECT_EQ(info, (ServerInfo{.name = "game2xs.com Counter-Strike Source #1",
                              .level = "de_dust",
                              .folder = "cstrike",
                              .game = "Counter-Strike: Source",
                              .version = "1.0.0.22",
                              .players = 1,
                              .bots = 4,
                              .max_players = 16}));
  EXPECT_FALSE(info.is_switchback());
  EXPECT_EQ(std::get<Players>(decode_reply(packet(kValvesPlayers)).value()),
            (Players{{"[D]---->T.N.W<----", 14, 514.37036F}, {"Killer !!!", 5, 434.28445F}}));
}

TEST(A2s, RepliesHaveTheDocumentedFieldsInOrder) {
  const ServerInfo info{.name = "Pit",
                        .level = "Valley",
                        .mode = "race",
                        .version = "1.2",
                        .players = 2,
                        .bots = 3,
                        .max_players = 16,
                        .password = true,
                        .protocol = 9,
                        .physics = 4};
  EXPECT_EQ(encode_reply(info), packet("I\x11Pit\0Valley\0switchback\0Switchback\0\0\0\x05\x10\x03"
                                       "dl\x01\x00"
                                       "1.2\0\x20mode:race,people:2,bots:3,limit:16,"
                                       "protocol:9,physics:4\0"sv));
  EXPECT_EQ(through_the_wire(info), info);
  EXPECT_EQ(encode_reply(Players{{"Jo", -2, 1.5F}}),
            packet("D\x01\x00Jo\0\xfe\xff\xff\xff\x00\x00\xc0\x3f"sv));
}

TEST(A2s, CountsPastAByteSaturateAndTheKeywordsHaveThemWhole) {
  const ServerInfo info{.players = 250, .bots = 1000, .max_players = 4000};
  const Bytes bytes = encode_reply(info);
  EXPECT_FALSE(std::ranges::search(bytes, Bytes{255, 255, 5, 'd'}).empty());
  EXPECT_EQ(through_the_wire(info), info);
}

TEST(A2s, NamesStayPlainAndAreCutBetweenCharacters) {
  std::string chinese = "x";
  for (int i = 0; i < 30; ++i) chinese += "車";
  const Players players =
      through_the_wire(Players{{std::string("a\0b\x1b[2J\xff"sv)}, {"%s {} ##"}, {chinese}});
  ASSERT_EQ(players.size(), 3);
  EXPECT_EQ(players[0].name, R"(a\x00b\x1b[2J\xff)");
  EXPECT_EQ(players[1].name, "%s {} ##");
  EXPECT_EQ(players[2].name, chinese.substr(0, 1 + 20 * 3));
}

TEST(A2s, EveryReplyFitsOneDatagram) {
  const std::string endless(5000, 'x');
  EXPECT_LE(encode_reply(ServerInfo{endless, endless, endless, endless, endless, endless}).size(),
            kMtu);
  for (const std::size_t name_size : {0, 8, 63}) {
    const Players crowd(4000, {std::string(name_size, 'x')});
    EXPECT_LE(encode_reply(crowd).size(), kMtu);
    EXPECT_EQ(through_the_wire(crowd).size(), (kMtu - 6) / (10 + name_size));
  }
}

TEST(A2s, ACutReplyIsRefusedAndADamagedOneHasOnlyPlainText) {
  Random random(1);
  for (const Bytes& whole : {packet(kValvesInfo), packet(kValvesPlayers)}) {
    for (std::size_t size = 0; size < whole.size(); ++size) {
      EXPECT_FALSE(decode_reply(ByteView(whole).first(size))) << size;
    }
    for (int trial = 0; trial < 2000; ++trial) {
      const Reply reply = decode_reply(mutated(whole, random)).value_or(Challenge{});
      std::string text;
      if (const auto* info = std::get_if<ServerInfo>(&reply)) text = info->name + info->level;
      if (const auto* players = std::get_if<Players>(&reply)) {
        for (const ListedPlayer& player : *players) text += player.name;
      }
      ASSERT_EQ(printable(text), text);
    }
  }
}

}  // namespace
}  // namespace switchback::a2s
