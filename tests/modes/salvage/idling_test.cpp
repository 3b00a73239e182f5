// One player cannot stall a round of salvage.
#include <gtest/gtest.h>

#include "tests/modes/salvage/salvage_session.h"

namespace switchback {
namespace {

std::optional<double> time_to_deliver(SalvageSession& session, double most_seconds) {
  return session.run_until([&] { return session.count("delivery") > 0; }, most_seconds);
}

TEST(Stalling, TeammatesGoOnWithoutAPlayerWhoSitsIdleInACrane) {
  SalvageSession session(salvage_field(), 2);
  session.join_parked("crane");
  const VehicleId hauler = session.teammate(CrewRole::kHauler);
  session.run(30);
  EXPECT_LT(length(session.place(hauler)), 50);
  EXPECT_TRUE(time_to_deliver(session, 130));
}

TEST(Stalling, APlayerWhoHidesFromAPatrolIsNotIdleUntilTwoMinutesHavePassed) {
  SalvageLevel level = salvage_field();
  level.tall_grass = {{{-200, 0}, 20}};
  level.plan.patrols = {{.points = {{-230, 50}, {-170, 50}}}};
  SalvageSession session(level, 1);
  const SessionClient& player = session.join_parked("crane");
  session.run(6);
  session.put(player.id(), {-200, 0});
  const auto leads = [&] {
    return std::ranges::count(session.round().team().captains(), player.id()) > 0;
  };
  EXPECT_NEAR(session.run_until([&] { return !leads(); }, 130).value_or(0), 120, 0.5);
  EXPECT_TRUE(time_to_deliver(session, 200));
}

TEST(Stalling, HaulersTakeOverFromAPlayerWhoDrivesAboutAndLiftsNothingForFourMinutes) {
  SalvageSession session(salvage_field(), 1);
  SessionClient& player = session.join("", {.vehicle = "crane"});
  session.put(player.id(), {-80, 0});
  player.input = {.throttle = 0.3, .steer = 0.7};
  EXPECT_GT(time_to_deliver(session, 240 + 130).value_or(0), 240);
}

TEST(Stalling, CargoThatAPlayerKeepsFromHomeForThreeMinutesGoesBackToItsSite) {
  SalvageSession session(salvage_field(), 0);
  const SessionClient& player = session.join_parked();
  session.run(6);
  const Cargo& cargo = session.round().cargo_tracker().all()[0];
  session.put(player.id(), {306, 0});
  session.put(cargo.vehicle, {300, 0});
  session.authority.apply(Tow{cargo.vehicle, {player.id(), TowLink::kRope}});
  const auto is_back = [&] { return length(session.place(cargo.vehicle) - Vec2{150, 0}) < 1; };
  EXPECT_NEAR(session.run_until(is_back, 200).value_or(0), 180, 0.1);
}

TEST(Stalling, NobodyCanTakeTheSeatOfATeammateAPatrolOrAnotherPlayer) {
  SalvageLevel level = salvage_field();
  level.plan.patrols = {{.points = {{0, 200}, {100, 200}}}};
  SalvageSession session(level, 1);
  SessionClient& thief = session.join_parked();
  SessionClient& other = session.join_parked();
  const VehicleId left = other.id();
  session.put(left, {-100, 0});
  session.run(10);
  other.replica->leave_seat();
  EXPECT_FALSE(session.board(thief, left));
  EXPECT_FALSE(session.board(thief, session.round().squad().patrols()[0].vehicle()));
  EXPECT_FALSE(session.board(thief, session.teammate(CrewRole::kHauler)));
  EXPECT_TRUE(session.board(other, left));
}

}  // namespace
}  // namespace switchback
