// Matches of football, among AI drivers and over a network.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/modes/match_session.h"

namespace switchback {
namespace {

struct FootballSession : MatchSession {
  explicit FootballSession(const MatchSettings& settings)
      : MatchSession(load_level("stadium"), settings, {"striker", "boost-pad"}) {}

  VehicleId ball() const {
    return from_value<hud::Marker>(authority.values().get(kOfWorld, "marker.ball")).vehicle;
  }
  int score(const char* team) const {
    return from_value<int>(authority.values().get(kOfWorld, "score")[team]);
  }
  void put_ball_in_goal(double side) {
    authority.apply(SetBody{ball(), Vec3{side * 48, 0, 1.5}, {}, Vec3{side * 20, 0, 0}});
    run(0.5);
  }
};

void play_five_minutes(std::uint64_t seed) {
  FootballSession session({.mode = "football", .ai = 6, .seed = seed});
  session.tick();
  Vec3 anchor;
  double anchored_at = 0;
  double longest_stay = 0;
  int left = 0;
  session.observe = [&] {
    const Vec3 at = session.truth(session.ball()).body.position;
    left += std::abs(at.x) > 59 || std::abs(at.y) > 34 || at.z < 1 || at.z > 20 ? 1 : 0;
    if (distance(at, anchor) > 5) std::tie(anchor, anchored_at) = std::pair(at, session.now());
    longest_stay = std::max(longest_stay, session.now() - anchored_at);
  };
  session.run(302);
  fmt::print("seed {}: {} to {}; the ball stayed within 5 m for at most {:.1f} s\n", seed,
             session.score("blue"), session.score("orange"), longest_stay);
  EXPECT_GE(session.score("blue") + session.score("orange"), 2);
  EXPECT_EQ(left, 0);
  EXPECT_LT(longest_stay, 15);
}

TEST(Football, SixAiScoreAndTheBallNeitherLeavesNorSticks) { play_five_minutes(1); }
TEST(DeepFootball, TheyDoSoWithEverySeed) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) play_five_minutes(seed);
}

TEST(Football, PlayersJoinOpposedTeamsAndAGoalLeadsToAKickoff) {
  FootballSession session({.mode = "football"});
  const SessionClient& first = session.join(kLossyLink);
  const SessionClient& second = session.join(kLossyLink);
  ASSERT_TRUE(session.reach(first, RoundPhase::kRunning));
  session.run(1);
  EXPECT_EQ(values_of(second).get(of_vehicle(first.id()), "team"), Value("blue"));
  EXPECT_EQ(values_of(first).get(of_vehicle(second.id()), "team"), Value("orange"));
  EXPECT_NEAR(session.place(first.id()).x, -26, 0.1);
  EXPECT_NEAR(session.place(second.id()).x, 26, 0.1);

  session.put_ball_in_goal(1);
  session.run(1);
  EXPECT_EQ(widget_of<hud::Card>(second).figure, "1 : 0");
  EXPECT_EQ(widget_of<hud::Banner>(second).text.key, "goal_for_blue");
  session.run(2.5);
  EXPECT_LT(length(session.place(session.ball())), 1);
  EXPECT_TRUE(session.authority.is_held(first.id()));
}

TEST(Football, ATieGoesOnUntilTheNextGoal) {
  FootballSession session({.mode = "football", .script_settings = {{"minutes", "0.1"}}});
  const SessionClient& player = session.join();
  session.run(20);
  EXPECT_EQ(phase_of(player), RoundPhase::kRunning);
  EXPECT_EQ(widget_of<hud::Card>(player).title->label.key, "overtime");
  session.put_ball_in_goal(-1);
  ASSERT_TRUE(session.reach(player, RoundPhase::kResults, 4));
  EXPECT_EQ(session.match.report().results.at("results").at(0),
            Value(Value::Table{{"blue", 0}, {"orange", 1}, {"overtime", true}}));
}

// The errors of one vehicle on a client's screen, from now on.
struct WatchedError {
  WatchedError(MatchSession& session, SessionClient& client, VehicleId vehicle,
               const std::function<void(SessionClient&)>& drive = {}) {
    client.after_tick = [this, drive](SessionClient& each) {
      probe.record(*each.replica);
      if (drive) drive(each);
    };
    session.observe = [this, &session, vehicle] {
      for (const ErrorSample& sample : probe.compare(session.world())) {
        if (sample.vehicle != vehicle) continue;
        error = std::max(error, sample.error);
        correction = std::max(correction, sample.corrected_by);
        teleports += sample.teleported ? 1 : 0;
      }
    };
  }

  ErrorProbe probe;
  double error = 0;
  double correction = 0;
  int teleports = 0;
};

TEST(Prediction, BoostJumpsAndPadsAddNoErrorToOnesOwnCar) {
  Level level = plane_level();
  for (const double x : {40, 80, 120, 160}) level.parked.push_back({"boost-pad", {x, 0}});
  level.spawns = {{{0, 0}}};
  MatchSession session(level, {}, {"striker", "boost-pad"});
  SessionClient& client = session.join("rtt=150");
  session.run(4);
  const WatchedError watched(session, client, client.id(), [](SessionClient& each) {
    const double x = each.own().state.body.position.x;
    each.input = {.throttle = 1, .boost = true, .jump = static_cast<Presses>(x > 125 ? 1 : 0)};
  });
  int taken = 0;
  while (session.place(client.id()).x < 200 && session.now() < 30) {
    session.tick();
    taken += static_cast<int>(
        std::ranges::count(session.world().events(), EventType::kPad, &Event::type));
  }
  EXPECT_GE(taken, 3);
  EXPECT_EQ(watched.error, 0);
}

TEST(Prediction, ABallThatIsSentExactlyHasNoErrorHoweverFarAway) {
  MatchSession session(plane_level(), {}, {"striker", "ball"});
  SessionClient& client = session.join(kLossyLink);
  const VehicleId ball = session.authority.spawn(ModelId{1}, Placement{{400, 0}, 1, 10, 30});
  session.authority.send_exactly(ball);
  session.run(1);
  const WatchedError watched(session, client, ball);
  session.run(6);
  ASSERT_NE(client.replica->find(ball), nullptr);
  EXPECT_EQ(watched.error, 0);
}

TEST(Prediction, APushIsBlendedInAndOneThatIsScheduledIsPredicted) {
  for (const bool is_scheduled : {false, true}) {
    MatchSession session(plane_level(), {}, {"striker"});
    SessionClient& client = session.join("rtt=150");
    client.input.throttle = 0.5F;
    session.run(4);
    const WatchedError watched(session, client, client.id());
    constexpr double kGain = 8;  // m/s
    const Push push{client.id(), kUp * (900 * kGain)};
    is_scheduled ? static_cast<void>(session.authority.schedule(push))
                 : session.authority.apply(push);
    session.run(3);
    EXPECT_EQ(watched.teleports, 0);
    // The news is late by a round trip, the input's slack and the wait for a snapshot.
    EXPECT_LE(watched.error, is_scheduled ? 0 : kGain * (0.15 + 0.05 + 0.05));
  }
}

}  // namespace
}  // namespace switchback
