// A teammate who shows the way.
#include <gtest/gtest.h>

#include "tests/modes/salvage/tactics_rig.h"

namespace switchback {
namespace {

// East from x = -300, so that the wait points are at x = -200, -100, 0 and 100.
LeadRoute straight_route() {
  return {.points = {{-300, 0}, {300, 0}}, .waits = {100, 200, 300, 400}, .ahead = 30};
}

TacticsRig::Mate& lead_along(TacticsRig& rig, const LeadRoute& route) {
  rig.put_player({-300, 8});
  TacticsRig::Mate& scout = rig.add_teammate(CrewRole::kScout, {-290, 0});
  scout.orders.route = &route;
  return scout;
}

TEST(Leading, MovesOnWhenTheReferencePointPassesAndTurnsBackOnlyWellBehind) {
  TacticsRig rig;
  const LeadRoute route = straight_route();
  const TacticsRig::Mate& scout = lead_along(rig, route);
  const auto settles_at = [&](double player_x) {
    rig.drive_player({player_x, 8}, 12);
    rig.run(40);
    return rig.place(scout.id).x;
  };
  EXPECT_NEAR(settles_at(-231), -200, 4.1);
  EXPECT_NEAR(settles_at(-229), -100, 4.1);
  EXPECT_TRUE(rig.said(scout.id, RadioLine::kFollowMe));

  rig.after_tick = [&] { ASSERT_EQ(scout.mind.guide()->next_wait(), 1); };
  for (int swerve = 0; swerve < 30; ++swerve)
    rig.drive_player({swerve % 2 == 0 ? -269.0 : -215.0, 8}, 20);
  rig.after_tick = {};
  EXPECT_NEAR(settles_at(-271), -200, 4.1);
  EXPECT_TRUE(rig.said(scout.id, RadioLine::kComingBack));
}

TEST(Leading, FollowsWhileItsRouteIsSwitchedOff) {
  TacticsRig rig;
  const LeadRoute route = straight_route();
  TacticsRig::Mate& scout = lead_along(rig, route);
  rig.run(30);
  EXPECT_GT(rig.gap(scout.id, rig.player), 90);
  scout.orders.route = nullptr;
  rig.run(30);
  EXPECT_LT(rig.gap(scout.id, rig.player), 25);
}

TEST(Leading, BandsChooseCrawlCruiseOrSprintWithNoStep) {
  EXPECT_DOUBLE_EQ(band_speed(10), kSprintSpeed);
  EXPECT_DOUBLE_EQ(band_speed(42), kCruiseSpeed);
  EXPECT_DOUBLE_EQ(band_speed(80), kCrawlSpeed);
  for (int cm = -2000; cm < 10000; ++cm) {
    const double drop = band_speed(cm / 100.0) - band_speed((cm + 1) / 100.0);
    ASSERT_TRUE(drop >= 0 && drop < 0.01) << cm;
  }
}

TEST(Leading, KeepsItsDistanceAtThePlayersPaceUnlessTheLevelSwitchesBandsOff) {
  const auto lead_at = [](double pace, bool bands) {
    TacticsRig rig;
    const LeadRoute route{.points = {{-300, 0}, {500, 0}}, .waits = {800}, .speed_bands = bands};
    const TacticsRig::Mate& scout = lead_along(rig, route);
    rig.after_tick = [&, last = kCruiseSpeed]() mutable {
      const double speed = scout.mind.guide()->speed();
      ASSERT_LE(std::abs(std::exchange(last, speed) - speed), 3.001 / 60);
    };
    rig.drive_player({-300 + 40 * pace, 8}, pace);
    return rig.place(scout.id).x - rig.place(rig.player).x;
  };
  // Each pace lies between two bands, so the lead settles on their border.
  EXPECT_NEAR(lead_at(6, true), 60, 6);
  EXPECT_NEAR(lead_at(12, true), 25, 6);
  EXPECT_NEAR(lead_at(4, false), 10 + 40 * (kCruiseSpeed - 4), 25);
}

}  // namespace
}  // namespace switchback
