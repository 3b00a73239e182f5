// Wrecks of the crew, the recovery vehicle and its repair packs.
#include <gtest/gtest.h>

#include "common/ai/crew/rescuing.h"
#include "tests/salvage/outing.h"

namespace switchback {
namespace {

Level with_packs(int packs) {
  Level level = salvage_field({-400, 0});
  level.salvage->repair_packs = packs;
  return level;
}

TEST(Revival, SeveralHelpersAreFasterAndAResetIsNoHelp) {
  for (const int helpers : {1, 2}) {
    Outing outing(salvage_field(), 0);
    SessionClient& player = outing.join_parked();
    for (int i = 0; i < helpers; ++i) outing.join_parked();
    outing.run(6);
    outing.put(player.id(), {0, 100});
    outing.authority.apply(Wreck{player.id()});
    ++player.input.reset;
    EXPECT_FALSE(outing.revival_of(player.id(), 20));
    double side = 1;
    for (const SessionClient& client : outing.clients) {
      if (&client != &player)
        outing.put(client.id(), outing.place(player.id()) + Vec2{0, 7 * (side = -side)});
    }
    EXPECT_NEAR(outing.revival_of(player.id()).value_or(0), Revival::kSeconds / helpers, 0.1);
    EXPECT_EQ(outing.match.record().revives, 1);
  }
}

TEST(Revival, OneThatNobodyHelpsIsTowedHome) {
  Outing outing(salvage_field(), 0);
  const SessionClient& player = outing.join_parked();
  outing.run(6);
  outing.put(player.id(), {0, 100});
  outing.authority.apply(Wreck{player.id()});
  EXPECT_NEAR(outing.revival_of(player.id(), 100).value_or(0), Revival::kTowedAfter, 0.1);
  EXPECT_LT(length(outing.place(player.id())), 25);
  EXPECT_EQ(outing.match.record().revives, 0);
}

TEST(Recovery, RevivesThePlayerFirstThoughATeammateIsNearer) {
  Outing outing(with_packs(0), 2);
  const SessionClient& player = outing.join_parked("crane");
  outing.run(6);
  const VehicleId hauler = outing.teammate(CrewRole::kHauler);
  outing.put(outing.teammate(CrewRole::kRecovery), {0, 100});
  outing.put(hauler, {20, 125});
  outing.put(player.id(), {90, 100});
  for (const VehicleId id : {hauler, player.id()}) outing.authority.apply(Wreck{id});
  ASSERT_TRUE(outing.revival_of(player.id()));
  EXPECT_EQ(outing.round().revival().progress(hauler), 0);
  EXPECT_TRUE(outing.revival_of(hauler));
}

TEST(Recovery, ThrowsAPackBeforeItArrivesAndThatHelps) {
  std::map<int, double> seconds;
  for (const int packs : {0, 1}) {
    Outing outing(with_packs(packs), 2);
    SessionClient& player = outing.join_parked();
    outing.run(6);
    const VehicleId medic = outing.teammate(CrewRole::kRecovery);
    outing.put(medic, {0, 100});
    outing.put(player.id(), {70, 100});
    outing.authority.apply(Wreck{player.id()});
    std::optional<double> thrown_from;
    outing.observe = [&] {
      if (!thrown_from && outing.round().revival().has_pack(player.id()))
        thrown_from = length(outing.place(medic) - outing.place(player.id()));
    };
    seconds[packs] = outing.revival_of(player.id()).value();
    // A throw carries v² / g at most, and a little more from a height.
    EXPECT_NEAR(thrown_from.value_or(0), packs * square(kThrowingSpeed) / kGravity, 3);
    outing.run(1);
    EXPECT_FALSE(outing.round().revival().has_pack(player.id()));
    EXPECT_EQ(std::ranges::count(player.replica->take_radio(), RadioCall{medic, RadioLine::kCatch}),
              packs);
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
