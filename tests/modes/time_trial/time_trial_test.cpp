// Time trials as players meet them.
#include <gmock/gmock.h>

#include "server/modes/trial_lap.h"
#include "tests/modes/time_trial/trial_session.h"

namespace switchback {
namespace {

std::string text_of_seconds(double seconds) { return lap_time_text(std::llround(1000 * seconds)); }

TEST(TimeTrial, ALapIsTimedFromLineToLineAndOnlyAFasterOneIsTheBest) {
  TrialSession session;
  SessionClient& client = session.join(kLossyLink);
  session.run(1);
  EXPECT_EQ(banner_of(client), "get_ready");
  EXPECT_TRUE(ghosts_of(client).empty());
  int ticks_on_course = 0;
  session.observe = [&] {
    const double x = session.place(client.id()).x;
    ticks_on_course += x > 0 && x < 90 ? 1 : 0;
  };
  const double first = session.sprint(client, 0.6F);
  EXPECT_NEAR(first, ticks_on_course / 60.0, 1 / 60.0);
  session.run(1);
  EXPECT_EQ(card_value(client, "best"), text_of_seconds(first));
  EXPECT_GT(session.sprint(client, 0.4F), first);
  session.run(1);
  EXPECT_EQ(banner_of(client), "result.slower");
  EXPECT_THAT(card_value(client, "sector"), testing::StartsWith("+"));
  EXPECT_EQ(card_value(client, "best"), text_of_seconds(first));
  const double fastest = session.sprint(client, 1);
  session.run(1);
  EXPECT_EQ(card_value(client, "best"), text_of_seconds(fastest));
}

TEST(TimeTrial, ARepeatOfTheBestLapHasNoGapAndRunsInsideItsGhost) {
  TrialSession session;
  SessionClient& client = session.join();
  session.sprint(client, 1);
  std::map<Tick, Vec3> driven;
  std::map<Tick, Vec3> ghost;
  int gaps = 0;
  session.observe = [&] {
    driven[session.world().tick()] = session.truth(client.id()).body.position;
    const hud::Card card = widget_of<hud::Card>(client, true);
    if (!card.timer) return;
    EXPECT_NEAR(std::stod(card.side.value().value.value().arguments.at(0)), 0, 0.02);
    ++gaps;
    const hud::Ghost path = ghosts_of(client).at(0);
    EXPECT_LT(path.positions.size(), 30U);
    for (std::size_t i = 0; i < path.positions.size(); ++i)
      ghost[path.start + std::llround(path.interval * 60 * static_cast<double>(i))] =
          path.positions[i];
  };
  const double seconds = session.sprint(client, 1);
  EXPECT_NEAR(gaps, 60 * seconds, 10);
  ASSERT_GT(ghost.size(), 5 * seconds);
  // Half a tick at 30 m/s.
  for (const auto& [tick, position] : ghost)
    EXPECT_LT(distance(position, driven.at(tick)), 0.3) << tick;
}

TEST(TimeTrial, TheResetKeyAndTheMenuRestartAtOnceAndSetNoTime) {
  TrialSession session;
  SessionClient& client = session.join();
  client.input.throttle = 1;
  const auto is_midway = [&] { return session.place(client.id()).x > 60; };
  ASSERT_TRUE(session.run_until(is_midway, 20));
  session.authority.apply(AddDamage{client.id(), 10});
  ++client.input.reset;
  session.run(0.2);
  EXPECT_NEAR(session.place(client.id()).x, -10, 0.2);
  EXPECT_FALSE(session.truth(client.id()).condition);
  ASSERT_TRUE(session.run_until(is_midway, 20));
  client.replica->restart();
  session.run(0.2);
  EXPECT_NEAR(session.place(client.id()).x, -10, 0.2);
  EXPECT_EQ(session.count("lap"), 0U);
  EXPECT_GT(session.next_lap(), 0);
}

TEST(TimeTrial, NoTimeComesOfAPushAMissedCheckpointOrALongerRunAtTheLine) {
  TrialSession session;
  SessionClient& client = session.join();
  client.input.throttle = -1;
  double farthest = 0;
  session.observe = [&] { farthest = std::min(farthest, session.place(client.id()).x); };
  session.run(8);
  EXPECT_NEAR(farthest, -12, 0.2);

  client.input.throttle = 1;
  const auto is_under_way = [&] { return session.place(client.id()).x > 5; };
  ASSERT_TRUE(session.run_until(is_under_way, 20));
  session.authority.apply(Push{client.id(), {5000, 0, 0}});
  session.run(10);
  EXPECT_EQ(banner_of(client), "fault.interference");

  ++client.input.reset;
  session.run(0.5);
  ASSERT_TRUE(session.run_until(is_under_way, 20));
  client.input.steer = 0.3F;
  ASSERT_TRUE(
      session.run_until([&] { return session.truth(client.id()).body.velocity.y < -6; }, 20));
  client.input.steer = 0;
  session.run(10);
  EXPECT_EQ(banner_of(client), "fault.missed");
  EXPECT_EQ(session.count("lap"), 0U);
}

TEST(TimeTrial, CarsPassThroughEachOtherAsPredictedAndPartWhenTheModeEnds) {
  TrialSession session;
  SessionClient& slow = session.join("rtt=150");
  SessionClient& fast = session.join("rtt=150");
  slow.input.throttle = 0.15F;
  session.run(5);
  ErrorProbe probe;
  fast.after_tick = [&](SessionClient& self) { probe.record(*self.replica); };
  double worst = 0;
  session.observe = [&] {
    for (const ErrorSample& sample : probe.compare(session.world()))
      worst = std::max(worst, sample.own() ? sample.error : 0);
  };
  fast.input.throttle = 1;
  ASSERT_GT(session.place(slow.id()).x, -7);
  EXPECT_GT(session.next_lap(), 0);
  EXPECT_LT(session.place(slow.id()).x, 90);
  session.observe = nullptr;
  EXPECT_LT(worst, 0.5) << "the brakes past the finish are news";
  EXPECT_EQ(banner_of(slow), "");
  EXPECT_EQ(ghosts_of(slow).size(), 1U) << "the server's best";

  for (SessionClient* client : {&slow, &fast}) client->input = {.reset = 1};
  session.run(1);
  ASSERT_LT(length(session.place(slow.id()) - session.place(fast.id())), 0.1);
  session.match.change_mode("free");
  session.run(1);
  EXPECT_FALSE(session.truth(fast.id()).intangible);
  EXPECT_GT(length(session.place(slow.id()) - session.place(fast.id())), 2);
}

TEST(TimeTrial, GoldIsWhatAnAiDriverAtFullPaceSetsAndOpponentsLapToo) {
  for (const Level& level : {sprint_level(), eight_level(), load_level("circuit")}) {
    TrialSession session(level, nullptr, 3);
    const SessionClient& client = session.join();
    session.run(200);
    std::map<std::string, double> bests;
    for (const Value& lap : session.match.report().results.at("trial_laps")) {
      double& best = bests.try_emplace(*lap["name"].get_if<std::string>(), 1e9).first->second;
      best = std::min(best, *lap["time_s"].get_if<double>());
    }
    ASSERT_EQ(bests.size(), 3U) << level.name;
    const std::string bronze = card_value(client, "medal.bronze");
    ASSERT_FALSE(bronze.empty());
    const double gold = (60 * std::stod(bronze) + std::stod(bronze.substr(2))) / 1.2;
    // Their paces are from 92% to 100%.
    for (const auto& [name, best] : bests) {
      EXPECT_GT(best, 0.99 * gold) << name;
      EXPECT_LT(best, gold / 0.91) << name;
    }
    EXPECT_EQ(card_value(client, "server_best"), "") << "no opponent holds it";
    EXPECT_EQ(widget_of<hud::Row>(client, true).position, 4U);
  }
}

TEST(TimeTrial, EachVehicleHasItsOwnBest) {
  TrialSession session(sprint_level(), nullptr, 0, {"sedan", "truck"});
  SessionClient& client = session.join();
  ASSERT_GT(session.sprint(client, 1), 0);
  const VehicleId sedan = client.id();
  const VehicleId truck = session.authority.spawn(ModelId{1}, Placement{{0, 40}});
  ASSERT_TRUE(session.board(client, truck));
  session.authority.apply(Despawn{sedan});
  session.run(1);
  EXPECT_NEAR(session.place(truck).x, -10, 0.5);
  EXPECT_TRUE(session.authority.values().list(of_vehicle(sedan)).empty());
  EXPECT_TRUE(ghosts_of(client).empty());
  const double seconds = session.sprint(client, 1);
  EXPECT_EQ(card_value(client, "best"), text_of_seconds(seconds));
}

}  // namespace
}  // namespace switchback
