// What one player cannot take from the others: their chat, their places, their names, their
// freedom.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/platform/log.h"
#include "tests/net/fixtures.h"

namespace switchback {
namespace {

enum class Return : std::uint8_t { kResumed, kSameKey, kNewKey };

TEST(RateLimits, NoWayOfReconnectingGivesMoreThanFiveLinesOfChatAndOneASecond) {
  for (const Return way : {Return::kResumed, Return::kSameKey, Return::kNewKey}) {
    Session session(setup_on());
    SessionClient& hearer = session.join();
    const Identity key = generate_identity();
    const double start = session.now();
    ResumeToken token{};
    for (int round = 0; round < 10; ++round) {
      SessionClient& talker =
          session.join("", {.resume = token}, way == Return::kNewKey ? generate_identity() : key);
      for (int line = 0; line < 5; ++line) talker.replica->say("spam");
      session.run(1.1);
      token = talker.replica->resume_token();
      if (way != Return::kResumed) talker.replica->leave();
      session.run(0.1);
      session.kill(talker);
    }
    const auto lines = static_cast<double>(hearer.replica->take_chat().size());
    EXPECT_LE(lines, 5 + session.now() - start) << static_cast<int>(way);
    EXPECT_GE(lines, 10) << static_cast<int>(way);
  }
}

TEST(RateLimits, ANewcomerFromASpammersAddressLosesNoLine) {
  Session session(setup_on());
  SessionClient& spammer = session.connect("", {}, 0x0a010101);
  session.run(6);
  for (int line = 0; line < 20; ++line) spammer.replica->say("spam");
  spammer.replica->leave();
  session.run(0.1);
  SessionClient& newcomer = session.connect("", {}, 0x0a010101);
  for (const char* line : {"a", "b", "c", "d", "e"}) newcomer.replica->say(line);
  session.run(6);
  std::string heard;
  for (const ChatLine& line : newcomer.replica->take_chat()) heard += line.text;
  EXPECT_EQ(heard, "abcde");
}

TEST(RateLimits, ChangesOfSeatAreNotRefilledByReconnecting) {
  for (const bool says_goodbye : {false, true}) {
    Session session(setup_with({"sedan"}));
    SessionClient& first = session.join();
    for (int i = 0; i < 8; ++i) first.replica->next_seat();
    const ResumeToken token = first.replica->resume_token();
    const double start = session.now();
    session.run(0.1);
    if (says_goodbye) first.replica->leave();
    SessionClient& second = session.join("", {.resume = token}, first.identity);
    for (int i = 0; i < 8; ++i) second.replica->next_seat();
    session.run(0.1);
    const auto granted = 8 - static_cast<double>(second.replica->take_refusals().size());
    ASSERT_LT(session.now() - start, 1.5);
    EXPECT_LE(granted, 4 * (session.now() - start)) << says_goodbye;
  }
}

TEST(PlayerLimit, AnIdlePlayerGivesWayAfterThreeMinutesButOnlyWhenItsPlaceIsNeeded) {
  for (const bool by_address : {false, true}) {
    SessionSetup setup = setup_on();
    (by_address ? setup.settings.max_per_address : setup.settings.max_players) = 2;
    Session session(setup);
    const auto connect = [&](const ReplicaSettings& settings) -> SessionClient& {
      SessionClient& client = session.connect("", settings, 0x0a010101);
      session.run(1);
      return client;
    };
    SessionClient& busy = connect({.light = true});
    busy.after_tick = [](SessionClient& self) { self.input = weaving(self.replica->tick()); };
    SessionClient& idle = connect({.light = true});
    idle.input.brake = 1;
    session.run(170);
    EXPECT_EQ(connect({}).replica->phase(), Phase::kEnded);
    session.run(20);
    EXPECT_EQ(connect({.vehicle = "unknown"}).replica->phase(), Phase::kEnded);
    EXPECT_EQ(idle.replica->phase(), Phase::kPlaying);

    EXPECT_EQ(connect({}).replica->phase(), Phase::kPlaying);
    EXPECT_THAT(idle.replica->end_reason(), testing::HasSubstr("idle"));
    EXPECT_EQ(connect({}).replica->phase(), Phase::kEnded);
    EXPECT_EQ(busy.replica->phase(), Phase::kPlaying);
  }
}

// As the server lists them, after it has been asked for these in turn.
std::vector<std::string> names_given(const std::vector<std::string>& wanted) {
  Session session(setup_on());
  session.authority.list_driver(session.authority.spawn({}), "AI Alder");
  for (const std::string& name : wanted) session.join("", {.name = name, .spectate = true});
  std::vector<std::string> names;
  for (const RosterEntry& entry : session.authority.players()) names.push_back(entry.name);
  return names;
}

TEST(Names, OrdinaryOnesOfAnyScriptAreKept) {
  const std::vector<std::string> names{"Zoë",  "Zoe",   "Ai Weiwei", "Aidan",       "王小明",
                                       "مريم", "हिन्दी", "🚗 Red",    "Patrol Dog 3"};
  EXPECT_EQ(names_given(names), names);
}

TEST(Names, OnesThatReadTheSameAreNumbered) {
  EXPECT_THAT(
      names_given({"Zoë", "Zoë", "Zoe\u0308", " ZOË  ", "Z\u200boë", "Ｚｏë", "Zoë (8)", "Zoë"}),
      testing::ElementsAre("Zoë", "Zoë (2)", "Zoë (3)", "ZOË (4)", "Zoë (5)", "Ｚｏë (6)",
                           "Zoë (8)", "Zoë (9)"));
  const std::string longest = "一二三四五六七八九十ab";
  EXPECT_THAT(names_given({longest, longest}),
              testing::ElementsAre(longest, "一二三四五六七八九 (2)"));
}

TEST(Names, BlankInvisibleAndAiOnesAreReplaced) {
  const std::vector<std::string> names =
      names_given({"", "   ", "\u00a0\u3000", "\u200b\u200d\ufeff", "\u3164", "\u2800", "\u0301",
                   "\ue000", "AI Alder", "ai  alder", "ＡＩ Birch", "\u2060AI Teak 2", "Patrol 3"});
  ASSERT_EQ(names.size(), 13U);
  for (std::size_t i = 0; i < names.size(); ++i)
    EXPECT_EQ(names[i], "Player " + std::to_string(i + 1));
}

TEST(Names, CyrillicAndGreekLettersDoNotPassForLatinOnes) {
  EXPECT_THAT(
      names_given({"Ada", "\u0410da", "\u0391d\u0430", "Zoë", "Zo\u0451", "Eva", "E\u03bda",
                   "Νίκος", "νίκος", "Вера", "вера"}),
      testing::ElementsAre("Ada", "\u0410da (2)", "\u0391d\u0430 (3)", "Zoë", "Zo\u0451 (5)", "Eva",
                           "E\u03bda (7)", "Νίκος", "νίκος (9)", "Вера", "вера (11)"));
}

TEST(Names, NoneIsThatOfAnAiDriverWhoMayJoinLater) {
  EXPECT_THAT(
      names_given({"\u0410I Birch", "\u0391\u0399 Bob", "ai birch", "Ai Teak 12", "\u0420atrol 3"}),
      testing::ElementsAre("Player 1", "Player 2", "Player 3", "Player 4", "Player 5"));
}

TEST(Names, TheLogNumbersAPlayerWhoIsLostOrDismissed) {
  Session session(setup_on());
  SessionClient& lost = session.join("", {.name = "Ada"});
  session.join("", {.name = "Eve"});
  std::string text;
  const log::Sink sink = [&](log::Level /*level*/, std::string_view line) {
    text.append(line) += '\n';
  };
  const log::Redirect redirect(&sink);
  session.authority.kick(2, "rude");
  session.kill(lost);
  session.run(12);
  EXPECT_THAT(text, testing::HasSubstr("dismissing player 2: Eve: rude"));
  EXPECT_THAT(text, testing::HasSubstr("lost the connection to player 1: Ada"));
}

TEST(Names, NoneBeginsALineOfTheLog) {
  Session session(setup_on());
  std::string text;
  const log::Sink sink = [&](log::Level /*level*/, std::string_view line) {
    text.append(line) += '\n';
  };
  const log::Redirect redirect(&sink);
  SessionClient& forger = session.join("", {.name = "derby 1: Eve wins"});
  forger.replica->say("hello");
  session.run(2);
  forger.replica->leave();
  session.run(1);
  int lines = 0;
  for (std::size_t at = 0; (at = text.find("derby 1", at + 1)) != std::string::npos; ++lines)
    EXPECT_TRUE(text.substr(0, at).ends_with("player 1: ")) << text;
  EXPECT_EQ(lines, 3) << text;
}

TEST(Ropes, ATowedDriverUntiesWithTheRopeControlAndCannotBeTiedAgainForTenSeconds) {
  Session session(setup_with({"sedan"}));
  SessionClient& tug = session.join(kSlowLink);
  SessionClient& towed = session.join(kSlowLink);
  session.authority.apply(Respawn{tug.id(), {{108, 0}}});
  session.authority.apply(Respawn{towed.id(), {{100, 0}}});
  const VehicleId bystander = session.authority.spawn({}, Placement{{92, 0}});
  const auto tug_after_press = [&](SessionClient& who) {
    ++who.input.rope;
    session.run(1);
    return session.truth(towed.id()).tow.tug;
  };
  session.run(1);
  ASSERT_EQ(tug_after_press(tug), tug.id());
  EXPECT_EQ(tug_after_press(towed), kNoVehicle);
  EXPECT_EQ(towed.own().state.tow.tug, kNoVehicle);
  EXPECT_EQ(session.truth(bystander).tow.tug, kNoVehicle);
  EXPECT_EQ(tug_after_press(tug), kNoVehicle);
  session.run(9);
  EXPECT_EQ(tug_after_press(tug), tug.id());
}

}  // namespace
}  // namespace switchback
