// One player cannot stall a round of salvage.
#include <gtest/gtest.h>

#include "tests/salvage/outing.h"

namespace switchback {
namespace {

std::optional<double> time_to_deliver(Outing& outing, double most_seconds) {
  return outing.run_until([&] { return outing.match.record().deliveries > 0; }, most_seconds);
}

TEST(Stalling, TeammatesGoOnWithoutAPlayerWhoSitsIdleInACrane) {
  Outing outing(salvage_field(), 2);
  outing.join_parked("crane");
  const VehicleId hauler = outing.teammate(CrewRole::kHauler);
  outing.run(30);
  EXPECT_LT(length(outing.place(hauler)), 50);
  EXPECT_TRUE(time_to_deliver(outing, 130));
}

TEST(Stalling, APlayerWhoHidesFromAPatrolIsNotIdleUntilTwoMinutesHavePassed) {
  Level level = salvage_field();
  level.tall_grass = {{{-200, 0}, 20}};
  level.salvage->patrols = {{.points = {{-230, 50}, {-170, 50}}}};
  Outing outing(level, 1);
  const SessionClient& player = outing.join_parked("crane");
  outing.run(6);
  outing.put(player.id(), {-200, 0});
  const auto leads = [&] {
    return std::ranges::count(outing.round().team().captains(), player.id()) > 0;
  };
  EXPECT_NEAR(outing.run_until([&] { return !leads(); }, 130).value_or(0), 120, 0.5);
  EXPECT_TRUE(time_to_deliver(outing, 200));
}

TEST(Stalling, HaulersTakeOverFromAPlayerWhoDrivesAboutAndLiftsNothingForFourMinutes) {
  Outing outing(salvage_field(), 1);
  SessionClient& player = outing.join("", {.vehicle = "crane"});
  outing.put(player.id(), {-80, 0});
  player.input = {.throttle = 0.3, .steer = 0.7};
  EXPECT_GT(time_to_deliver(outing, 240 + 130).value_or(0), 240);
}

TEST(Stalling, CargoThatAPlayerKeepsFromHomeForThreeMinutesGoesBackToItsSite) {
  Outing outing(salvage_field(), 0);
  const SessionClient& player = outing.join_parked();
  outing.run(6);
  const Cargo& cargo = outing.round().manifest().all()[0];
  outing.put(player.id(), {306, 0});
  outing.put(cargo.vehicle, {300, 0});
  outing.authority.apply(Tow{cargo.vehicle, {player.id(), TowLink::kRope}});
  const auto is_back = [&] { return length(outing.place(cargo.vehicle) - Vec2{150, 0}) < 1; };
  EXPECT_NEAR(outing.run_until(is_back, 200).value_or(0), 180, 0.1);
}

TEST(Stalling, NobodyCanTakeTheSeatOfATeammateAPatrolOrAnotherPlayer) {
  Level level = salvage_field();
  level.salvage->patrols = {{.points = {{0, 200}, {100, 200}}}};
  Outing outing(level, 1);
  SessionClient& thief = outing.join_parked();
  SessionClient& other = outing.join_parked();
  const VehicleId left = other.id();
  outing.put(left, {-100, 0});
  outing.run(10);
  other.replica->leave_seat();
  EXPECT_FALSE(outing.board(thief, left));
  EXPECT_FALSE(outing.board(thief, outing.round().squad().patrols()[0].vehicle()));
  EXPECT_FALSE(outing.board(thief, outing.teammate(CrewRole::kHauler)));
  EXPECT_TRUE(outing.board(other, left));
}

}  // namespace
}  // namespace switchback
