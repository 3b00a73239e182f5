// A player who does nothing but hold the throttle, in the shipped valley.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/modes/salvage/salvage_session.h"

namespace switchback {
namespace {

const Level& throttle_valley() {
  static const Level kLevel = load_level("valley", level_tables());
  return kLevel;
}

// Whether it comes within a crane's reach of the first cargo before any patrol is alarmed.
bool reaches_cargo_unseen(SalvageSession& session, SessionClient& player) {
  player.input = {.throttle = 1};
  const auto is_seen = [&] {
    return std::ranges::any_of(session.round().threats(), [](const Threat& threat) {
      return threat.alertness >= Alertness::kDistracted;
    });
  };
  const Vec2 cargo = session.round().cargo_tracker().all()[0].site->at;
  const auto is_there = [&] { return length(session.place(player.id()) - cargo) < 15; };
  return session.run_until([&] { return is_seen() || is_there(); }, 60) && !is_seen();
}

TEST(HeldThrottle, DoesNotReachTheFirstCargoUnseenFromTheStart) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    SalvageSession session(throttle_valley(), 0, seed);
    SessionClient& player = session.join("", {.vehicle = "crane"});
    ASSERT_TRUE(session.reach(player, RoundPhase::kRunning));
    EXPECT_FALSE(reaches_cargo_unseen(session, player)) << "seed " << seed;
  }
}

TEST(HeldThrottle, DoesNotReachTheFirstCargoUnseenWhenAimedAtIt) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    SalvageSession session(throttle_valley(), 0, seed);
    SessionClient& player = session.join("", {.vehicle = "crane"});
    ASSERT_TRUE(session.reach(player, RoundPhase::kRunning));
    const Vec2 at = session.place(player.id());
    const Vec2 way = session.round().cargo_tracker().all()[0].site->at - at;
    session.authority.apply(Respawn{player.id(), {at, std::atan2(way.y, way.x)}});
    EXPECT_FALSE(reaches_cargo_unseen(session, player)) << "seed " << seed;
  }
}

TEST(DeepHeldThrottle, DoesNotWinWhateverTheTeammatesDeliver) {
  std::size_t deliveries = 0;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    SalvageSession session(throttle_valley(), 4, seed);
    SessionClient& player = session.join("", {.vehicle = "crane"});
    player.input = {.throttle = 1};
    ASSERT_TRUE(session.reach(player, RoundPhase::kResults, 21 * 60));
    EXPECT_EQ(widget_of<hud::Banner>(player).text.key, "lost") << "seed " << seed;
    deliveries += session.count("delivery");
  }
  EXPECT_GT(deliveries, 0);
}

TEST(HeldThrottle, HaulersFetchTheLastCargoOnceAPlayerHasStoppedBesideIt) {
  SalvageLevel level = salvage_field({100, 0});
  level.plan.cargo.push_back({.at = {0, 150}});
  SalvageSession session(level, 1);
  const SessionClient& player = session.join_parked();
  const auto is_asked = [&] {
    return std::ranges::count(lines_told(player), "radio.last_load") > 0;
  };
  ASSERT_TRUE(session.run_until(is_asked, 200));
  session.run(200);
  EXPECT_EQ(session.count("delivery"), 1);
  session.put(player.id(), {12, 160});
  EXPECT_TRUE(session.reach(player, RoundPhase::kResults, 200));
  EXPECT_EQ(widget_of<hud::Banner>(player).text.key, "won");
}

TEST(HeldThrottle, TeammatesAloneStillWinTheValley) {
  int wins = 0;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    SalvageSession session(throttle_valley(), 4, seed);
    wins += session.run_until([&] { return session.count("delivery") == 3; }, 20 * 60) ? 1 : 0;
  }
  EXPECT_GE(wins, 2);
}

}  // namespace
}  // namespace switchback
