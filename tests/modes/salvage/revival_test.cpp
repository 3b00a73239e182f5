// Wrecks of the crew, the recovery vehicle and its repair packs.
#include <gtest/gtest.h>

#include "server/modes/salvage/crew/rescue.h"
#include "tests/modes/salvage/salvage_session.h"

namespace switchback {
namespace {

SalvageLevel with_packs(int packs) {
  SalvageLevel level = salvage_field({-400, 0});
  level.plan.repair_packs = packs;
  return level;
}

TEST(Revival, SeveralHelpersAreFasterAndAResetIsNoHelp) {
  for (const int helpers : {1, 2}) {
    SalvageSession session(salvage_field(), 0);
    SessionClient& player = session.join_parked();
    for (int i = 0; i < helpers; ++i) session.join_parked();
    session.run(6);
    session.put(player.id(), {0, 100});
    session.authority.apply(Wreck{player.id()});
    ++player.input.reset;
    EXPECT_FALSE(session.revival_of(player.id(), 20));
    double side = 1;
    for (const SessionClient& client : session.clients) {
      if (&client != &player)
        session.put(client.id(), session.place(player.id()) + Vec2{0, 7 * (side = -side)});
    }
    EXPECT_NEAR(session.revival_of(player.id()).value_or(0), Revival::kSeconds / helpers, 0.1);
    EXPECT_EQ(session.count("revive"), 1);
  }
}

TEST(Revival, OneThatNobodyHelpsIsTowedHome) {
  SalvageSession session(salvage_field(), 0);
  const SessionClient& player = session.join_parked();
  session.run(6);
  session.put(player.id(), {0, 100});
  session.authority.apply(Wreck{player.id()});
  EXPECT_NEAR(session.revival_of(player.id(), 100).value_or(0), Revival::kAbandonedAfter, 0.1);
  EXPECT_LT(length(session.place(player.id())), 25);
  EXPECT_EQ(session.count("revive"), 0);
}

TEST(Recovery, RevivesThePlayerFirstThoughATeammateIsNearer) {
  SalvageSession session(with_packs(0), 2);
  const SessionClient& player = session.join_parked("crane");
  session.run(6);
  const VehicleId hauler = session.teammate(CrewRole::kHauler);
  session.put(session.teammate(CrewRole::kRecovery), {0, 100});
  session.put(hauler, {20, 125});
  session.put(player.id(), {90, 100});
  for (const VehicleId id : {hauler, player.id()}) session.authority.apply(Wreck{id});
  ASSERT_TRUE(session.revival_of(player.id()));
  EXPECT_EQ(session.round().revival().progress(hauler), 0);
  EXPECT_TRUE(session.revival_of(hauler));
}

TEST(Recovery, ThrowsAPackBeforeItArrivesAndThatHelps) {
  std::map<int, double> seconds;
  for (const int packs : {0, 1}) {
    SalvageSession session(with_packs(packs), 2);
    SessionClient& player = session.join_parked();
    session.run(6);
    const VehicleId medic = session.teammate(CrewRole::kRecovery);
    session.put(medic, {0, 100});
    session.put(player.id(), {70, 100});
    session.authority.apply(Wreck{player.id()});
    std::optional<double> thrown_from;
    session.observe = [&] {
      if (!thrown_from && session.round().revival().has_pack(player.id()))
        thrown_from = length(session.place(medic) - session.place(player.id()));
    };
    seconds[packs] = session.revival_of(player.id()).value();
    // A throw carries v² / g at most, and a little more from a height.
    EXPECT_NEAR(thrown_from.value_or(0), packs * square(kThrowingSpeed) / kGravity, 3);
    session.run(1);
    EXPECT_FALSE(session.round().revival().has_pack(player.id()));
    EXPECT_EQ(std::ranges::count(lines_told(player), "radio.catch"), packs);
  }
  EXPECT_LT(seconds[1], seconds[0] - 0.4 * Revival::kSeconds);
}

TEST(Recovery, ThrowsOnlyAlongAClearArc) {
  const auto pitch_past = [](const std::vector<Box>& solids) {
    Level level = plane_level();
    for (const Box& solid : solids) add_box(level.scenery, solid);
    return clear_throw(World(std::make_shared<const Level>(level)), {0, 0, 2}, {20, 0, 2});
  };
  // On the level, sin(2 pitch) = g x / v².
  const double low = std::asin(kGravity * 20 / square(kThrowingSpeed)) / 2;
  const Box wall{{9, -9, 0}, {11, 9, 6}};
  const Box roof{{-9, -9, 6}, {30, 9, 7}};
  EXPECT_NEAR(pitch_past({wall}).value_or(0), kPi / 2 - low, 1e-9);
  EXPECT_NEAR(pitch_past({roof}).value_or(0), low, 1e-9);
  EXPECT_FALSE(pitch_past({wall, roof}));
}

}  // namespace
}  // namespace switchback
