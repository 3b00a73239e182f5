// Rounds of tag.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/modes/match_session.h"

namespace switchback {
namespace {

VehicleId it_seen_by(const SessionClient& client) {
  return from_value<hud::Marker>(values_of(client).get(kOfWorld, "marker.it")).vehicle;
}

TEST(Tag, ATouchPassesItOnAndTheLeastTimeAsItWins) {
  MatchSession session(plane_level(), {.mode = "tag", .options = {{"limit_s", 30}}}, {"banger"});
  const SessionClient& runner = session.join("", {.name = "Runner"});
  ASSERT_TRUE(session.reach(runner, RoundPhase::kWaiting));
  EXPECT_THAT(lines_told(runner), testing::ElementsAre("rules"));
  SessionClient& chaser = session.join("", {.name = "Chaser"});
  ASSERT_TRUE(session.reach(runner, RoundPhase::kRunning));
  ASSERT_EQ(it_seen_by(runner), chaser.id());
  EXPECT_EQ(widget_of<hud::Banner>(chaser, true).text.key, "you_are_it");
  EXPECT_TRUE(from_value<hud::Marker>(values_of(runner).get(kOfWorld, "marker.it")).is_goal);

  session.run(10);
  session.authority.apply(Respawn{runner.id(), {{100, 0}}});
  session.authority.apply(Respawn{chaser.id(), {{90, 0}, 0, 10}});
  ASSERT_TRUE(session.run_until([&] { return it_seen_by(chaser) == runner.id(); }, 2));
  session.run(0.3);
  EXPECT_FALSE(values_of(chaser).read<hud::Banner>(of_vehicle(chaser.id())));

  ASSERT_TRUE(session.reach(runner, RoundPhase::kResults, 30));
  EXPECT_EQ(widget_of<hud::Row>(chaser, true).position, 1U);
  const Value& result = session.match.report().results.at("results").at(0);
  EXPECT_EQ(result["winner"], Value("Chaser"));
  // The gap of about 5.5 m closes at 10 m/s.
  EXPECT_NEAR(from_value<double>(result["it_s"]), 10.6, 0.3);
  EXPECT_EQ(widget_of<hud::Card>(runner, true).figure, "19");
}

TEST(Tag, WhenItLeavesTheLeaderBecomesItAndANewcomerStartsLevelWithTheLast) {
  MatchSession session(plane_level(), {.mode = "tag"}, {"banger"});
  const SessionClient& first = session.join();
  SessionClient& it = session.join();
  ASSERT_TRUE(session.reach(first, RoundPhase::kRunning));
  session.run(8);
  const SessionClient& late = session.join();
  session.run(1);
  EXPECT_EQ(widget_of<hud::Card>(late, true).figure, "8");
  it.replica->leave();
  session.run(2);
  EXPECT_EQ(it_seen_by(late), first.id());
}

TEST(Tag, AVehicleThatItsDriverHasGivenUpIsOutOfTheRound) {
  MatchSession session(plane_level(), {.mode = "tag"}, {"banger"});
  const SessionClient& first = session.join();
  SessionClient& second = session.join();
  ASSERT_TRUE(session.reach(first, RoundPhase::kRunning));
  const SessionClient& third = session.join();
  const VehicleId own = second.id();
  ASSERT_EQ(it_seen_by(first), own);
  const VehicleId spare =
      session.authority.spawn(ModelId{}, Placement{session.place(own) + Vec2{30, 30}});
  ASSERT_TRUE(session.board(second, spare));
  session.run(1);
  EXPECT_EQ(it_seen_by(first), first.id());
  EXPECT_FALSE(values_of(first).read<hud::Row>(of_vehicle(own)));
  EXPECT_TRUE(values_of(first).read<hud::Row>(of_vehicle(spare)));

  // The borrowed vehicle stays in the world, and one driver is too few to go on.
  second.replica->leave();
  third.replica->leave();
  EXPECT_TRUE(session.reach(first, RoundPhase::kResults, 2));
}

TEST(Tag, AiDriversTagEachOther) {
  MatchSession session(load_level("scrapyard"), {.mode = "tag", .ai = 6}, {"banger"});
  session.run(126);
  const auto has_been_it = [&](const Opponent& each) {
    return session.authority.values().read<hud::Card>(of_vehicle(each.vehicle))->figure != "0";
  };
  EXPECT_GE(std::ranges::count_if(session.match.opponents().all(), has_been_it), 3);
}

}  // namespace
}  // namespace switchback
