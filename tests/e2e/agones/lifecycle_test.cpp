// What the server tells Agones and when, in virtual time, over real HTTP.
#include "server/ops/agones/lifecycle.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "tests/e2e/agones/fake_sidecar.h"
#include "tests/support/process/process.h"

namespace switchback {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using RoamBehavior = FakeSidecar::RoamBehavior;

class AgonesCalls : public testing::Test {
 protected:
  void start(const AgonesSettings& settings) { lifecycle.emplace(sidecar, settings); }
  void run(double seconds) {
    for (const double end = now + seconds; now < end; now += 0.25) {
      if (ticking) seen.ticks += 15;
      lifecycle->advance(now, seen, in_time);
      health.advance(now, seen.ticks);
    }
  }
  void allocate() { agones.edit(&FakeSidecar::GameServer::allocate); }
  std::size_t free_places() const {
    return agones.game_server().capacity - agones.game_server().players.size();
  }
  void SetUp() override { start({.capacity = 4, .idle_seconds = 30}); }

  FakeSidecar agones;
  SidecarClient sidecar{agones.port(), kTestTimeout};
  std::optional<AgonesLifecycle> lifecycle;
  HealthReporter health{sidecar};
  AgonesLifecycle::Observation seen;
  std::function<bool()> in_time = [] { return true; };
  bool ticking = true;
  double now = 100;
};

TEST_F(AgonesCalls, IsReadyOnceAndOnlyAfterTheFirstTick) {
  ticking = false;
  run(5);
  EXPECT_THAT(agones.game_server().calls, IsEmpty());
  ticking = true;
  run(40);
  EXPECT_EQ(agones.game_server().state, "Ready");
  EXPECT_EQ(agones.calls("POST /ready"), 1);
  EXPECT_EQ(agones.game_server().capacity, 4);
  EXPECT_FALSE(lifecycle->idle());
}

TEST_F(AgonesCalls, IsHealthyOnlyWhileTicksAdvance) {
  run(5);
  EXPECT_EQ(agones.calls("POST /health"), 10);
  ticking = false;
  run(1);
  const int before = agones.calls("POST /health");
  run(10);
  EXPECT_EQ(agones.calls("POST /health"), before);
  ticking = true;
  run(1);
  EXPECT_GT(agones.calls("POST /health"), before);
}

TEST_F(AgonesCalls, FirstPlayerAllocatesAndEmptinessEnds) {
  run(1);
  seen.players = {1};
  run(40);
  EXPECT_EQ(agones.game_server().state, "Allocated");
  seen.players = {};
  run(29);
  seen.players = {2};
  run(1);
  seen.players = {};
  run(29);
  EXPECT_FALSE(lifecycle->idle());
  run(2);
  EXPECT_TRUE(lifecycle->idle());
  EXPECT_EQ(agones.calls("POST /allocate"), 1);
}

TEST_F(AgonesCalls, MatchmakersAllocationIsNotRepeatedAndEndsIfNobodyComes) {
  run(1);
  allocate();
  run(33);
  EXPECT_TRUE(lifecycle->idle());
  seen.players = {1};
  run(1);
  EXPECT_FALSE(lifecycle->idle());
  EXPECT_EQ(agones.calls("POST /allocate"), 0);
}

TEST_F(AgonesCalls, EachAllocationGivesItsPlayerTheWholeIdleTime) {
  allocate();
  // From well before the timer's end up to its last round, between two regular readings.
  for (const double wait : {10.0, 28.25, 29.0, 29.75}) {
    run(wait);
    allocate();
    for (int round = 0; round < 30 * 4; ++round) {
      run(0.25);
      ASSERT_FALSE(lifecycle->idle()) << wait << " s, and round " << round;
    }
    run(2.5);
    EXPECT_TRUE(lifecycle->idle()) << wait;
    allocate();
  }
}

TEST_F(AgonesCalls, DoesNotEndWhileAnAllocationCouldGoUnseen) {
  allocate();
  run(20);
  agones.set_behavior(RoamBehavior::kCutOff);
  allocate();
  run(15);
  EXPECT_FALSE(lifecycle->idle());
  agones.set_behavior(RoamBehavior::kNormal);
  run(29);
  EXPECT_FALSE(lifecycle->idle());
  run(2);
  EXPECT_TRUE(lifecycle->idle());
}

TEST_F(AgonesCalls, IdleTimeOfZeroNeverEnds) {
  start({.capacity = 4, .idle_seconds = 0});
  allocate();
  run(5);
  EXPECT_FALSE(lifecycle->idle());
  EXPECT_EQ(agones.calls("POST /ready"), 0);
}

TEST_F(AgonesCalls, FullListSwapsThoseWhoLeftForThoseWhoCame) {
  seen.players = {1, 2, 3, 4};
  run(1);
  seen.players = {2, 4, 5, 6};
  run(0.25);
  EXPECT_THAT(agones.game_server().players, ElementsAre("2", "4", "5", "6"));
  run(20);
  EXPECT_EQ(agones.calls("POST /v1beta1/lists/players:addValue"), 6);
  EXPECT_EQ(agones.calls("PATCH /v1beta1/lists/players"), 1);
}

TEST_F(AgonesCalls, ListStopsAtAgonesLimitAndTakesSeveralRounds) {
  agones.edit([](auto& server) { server.fleet_capacity = 1000; });
  start({.capacity = 1200});
  seen.players.resize(1100);
  std::iota(seen.players.begin(), seen.players.end(), 1);
  int allowance = 100;
  in_time = [&] { return allowance-- > 0; };
  run(0.25);
  EXPECT_EQ(agones.game_server().players.size(), 100);
  in_time = [] { return true; };
  run(0.25);
  EXPECT_EQ(agones.game_server().capacity, 1000);
  EXPECT_EQ(agones.game_server().players.size(), 1000);
}

TEST_F(AgonesCalls, ListThatCannotGrowHoldsAsManyPlayersAsFit) {
  agones.edit([](auto& server) { server.capacity = server.fleet_capacity = 2; });
  seen.players = {1, 2, 3};
  run(1);
  EXPECT_THAT(agones.game_server().players, ElementsAre("1", "2"));
  seen.players = {2, 3};
  run(50);
  EXPECT_THAT(agones.game_server().players, ElementsAre("2", "3"));
  EXPECT_EQ(agones.calls("POST /v1beta1/lists/players:addValue"), 3);
  EXPECT_EQ(agones.calls("PATCH /v1beta1/lists/players"), 1);
}

TEST_F(AgonesCalls, ListThatCannotShrinkShowsOnlyTheFreePlacesThatExist) {
  agones.edit([](auto& server) { server.in_default_namespace = true; });
  run(1);
  EXPECT_EQ(agones.game_server().capacity, 10);
  EXPECT_EQ(free_places(), 4);
  seen.players = {1, 2, 3, 4};
  run(1);
  EXPECT_EQ(free_places(), 0);
  EXPECT_THAT(agones.game_server().players, testing::IsSupersetOf({"1", "2", "3", "4"}));
  seen.players = {2};
  run(1);
  EXPECT_EQ(free_places(), 3);
}

TEST_F(AgonesCalls, UnansweredChangeOfCapacityHoldsUpNoPlayerAndIsMadeLater) {
  agones.edit([](auto& server) { server.only_call = "PATCH /v1beta1/lists/players"; });
  agones.set_behavior(RoamBehavior::kCutOff);
  seen.players = {1};
  run(1);
  EXPECT_EQ(free_places(), 3);
  agones.set_behavior(RoamBehavior::kNormal);
  run(60);
  EXPECT_EQ(agones.game_server().capacity, 4);
  EXPECT_THAT(agones.game_server().players, ElementsAre("1"));
}

TEST_F(AgonesCalls, MissingListHoldsUpNothingElse) {
  agones.edit([](auto& server) { server.has_list = false; });
  seen.players = {1};
  run(5);
  EXPECT_EQ(agones.game_server().state, "Allocated");
  EXPECT_EQ(agones.calls("POST /health"), 10);
}

TEST_F(AgonesCalls, CatchesUpWithASidecarThatWasUnsound) {
  for (const RoamBehavior behavior : {RoamBehavior::kStarting, RoamBehavior::kCutOff,
                                      RoamBehavior::kForgetful, RoamBehavior::kGarbled}) {
    SCOPED_TRACE(static_cast<int>(behavior));
    agones.edit([&](auto& server) { server = {.behavior = behavior, .players = {"stale"}}; });
    start({.capacity = 4});
    seen.players = {7, 8};
    run(3);
    EXPECT_EQ(agones.game_server().state, "Scheduled");
    agones.set_behavior(RoamBehavior::kNormal);
    run(13);
    EXPECT_EQ(agones.game_server().state, "Allocated");
    EXPECT_EQ(agones.game_server().capacity, 4);
    EXPECT_THAT(agones.game_server().players, ElementsAre("7", "8"));
  }
}

TEST_F(AgonesCalls, SidecarsRestartDoesNotFreeAnAllocatedServer) {
  seen.players = {1};
  run(1);
  agones.set_behavior(RoamBehavior::kCutOff);
  seen.players = {2};
  run(15);
  agones.set_behavior(RoamBehavior::kNormal);
  run(2);
  EXPECT_EQ(agones.calls("POST /ready"), 1);
  EXPECT_THAT(agones.game_server().players, ElementsAre("2"));
}

}  // namespace
}  // namespace switchback
