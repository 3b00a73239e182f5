// A teammate who shows the way.
#include <gtest/gtest.h>

#include "tests/salvage/drill.h"

namespace switchback {
namespace {

// East from x = -300, so that the wait points are at x = -200, -100, 0 and 100.
LeadRoute straight_route() {
  return {.points = {{-300, 0}, {300, 0}}, .waits = {100, 200, 300, 400}, .ahead = 30};
}

Drill::Mate& lead_along(Drill& drill, const LeadRoute& route) {
  drill.put_player({-300, 8});
  Drill::Mate& scout = drill.enlist(CrewRole::kScout, {-290, 0});
  scout.briefing.route = &route;
  return scout;
}

TEST(Leading, MovesOnWhenTheReferencePointPassesAndTurnsBackOnlyWellBehind) {
  Drill drill;
  const LeadRoute route = straight_route();
  const Drill::Mate& scout = lead_along(drill, route);
  const auto settles_at = [&](double player_x) {
    drill.drive_player({player_x, 8}, 12);
    drill.run(40);
    return drill.place(scout.id).x;
  };
  EXPECT_NEAR(settles_at(-231), -200, 4.1);
  EXPECT_NEAR(settles_at(-229), -100, 4.1);
  EXPECT_TRUE(drill.said(scout.id, RadioLine::kFollowMe));

  drill.after_tick = [&] { ASSERT_EQ(scout.mind.leader()->next_wait(), 1); };
  for (int swerve = 0; swerve < 30; ++swerve)
    drill.drive_player({swerve % 2 == 0 ? -269.0 : -215.0, 8}, 20);
  drill.after_tick = {};
  EXPECT_NEAR(settles_at(-271), -200, 4.1);
  EXPECT_TRUE(drill.said(scout.id, RadioLine::kComingBack));
}

TEST(Leading, FollowsWhileItsRouteIsSwitchedOff) {
  Drill drill;
  const LeadRoute route = straight_route();
  Drill::Mate& scout = lead_along(drill, route);
  drill.run(30);
  EXPECT_GT(drill.gap(scout.id, drill.player), 90);
  scout.briefing.route = nullptr;
  drill.run(30);
  EXPECT_LT(drill.gap(scout.id, drill.player), 25);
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
    Drill drill;
    const LeadRoute route{.points = {{-300, 0}, {500, 0}}, .waits = {800}, .speed_bands = bands};
    const Drill::Mate& scout = lead_along(drill, route);
    drill.after_tick = [&, last = kCruiseSpeed]() mutable {
      const double speed = scout.mind.leader()->speed();
      ASSERT_LE(std::abs(std::exchange(last, speed) - speed), 3.001 / 60);
    };
    drill.drive_player({-300 + 40 * pace, 8}, pace);
    return drill.place(scout.id).x - drill.place(drill.player).x;
  };
  // Each pace lies between two bands, so the lead settles on their border.
  EXPECT_NEAR(lead_at(6, true), 60, 6);
  EXPECT_NEAR(lead_at(12, true), 25, 6);
  EXPECT_NEAR(lead_at(4, false), 10 + 40 * (kCruiseSpeed - 4), 25);
}

}  // namespace
}  // namespace switchback
