// Teammates who keep with a player: in the open, on a climb and in cover.
#include <gtest/gtest.h>

#include "tests/salvage/drill.h"

namespace switchback {
namespace {

Level grassy() {
  Level level = meadow();
  level.tall_grass = {{{0, 0}, 30}};
  return level;
}

// Counts the changes of a teammate's stance.
void count_flips(Drill& drill, const Drill::Mate& mate, int& flips) {
  drill.after_tick = [&mate, &flips, last = mate.mind.follower().stance()]() mutable {
    flips += std::exchange(last, mate.mind.follower().stance()) != last ? 1 : 0;
  };
}

TEST(Following, TeammatesFanOutBehindAndKeepUp) {
  Drill drill;
  drill.put_player({-200, 0});
  const VehicleId left = drill.enlist(CrewRole::kEscort, {-215, 10}).id;
  const VehicleId right = drill.enlist(CrewRole::kEscort, {-215, -10}).id;
  drill.drive_player({0, 0}, 10);
  drill.after_tick = [&] {
    for (const VehicleId id : {left, right}) {
      ASSERT_GT(drill.gap(id, drill.player), 6);
      ASSERT_LT(drill.gap(id, drill.player), 35);
    }
  };
  drill.drive_player({200, 0}, 10);
  drill.run(10);
  EXPECT_GT(drill.place(left).y, 3);
  EXPECT_LT(drill.place(right).y, -3);
  EXPECT_LT(drill.speed(left) + drill.speed(right), 0.1);
}

TEST(Following, NobodyTakesAPlaceBeyondAWall) {
  Level level = meadow();
  add_box(level.scenery, {{-100, 5, 0}, {100, 6, 1}});
  Drill drill(level);
  drill.put_player({});
  const Drill::Mate& mate = drill.enlist(CrewRole::kEscort, {-40, -10});
  drill.run(15);
  ASSERT_FALSE(mate.mind.posts().empty());
  for (const RatedPost& each : mate.mind.posts()) EXPECT_LT(each.post.at.y, 5);
  EXPECT_LT(drill.gap(mate.id, drill.player), 20);
}

TEST(Following, SwervingAtTheFootOfAClimbFlipsNothingAndDrivingOnDoes) {
  Drill drill(with_ramp());
  drill.put_player({-20, 0});
  const Drill::Mate& mate = drill.enlist(CrewRole::kEscort, {-45, 0});
  int flips = 0;
  count_flips(drill, mate, flips);
  ASSERT_TRUE(drill.posts().is_climb({12, 0, 3}));
  for (int swerve = 0; swerve < 40; ++swerve)
    drill.drive_player({swerve % 2 == 0 ? 12.0 : -6.0, 0}, 8);
  EXPECT_EQ(flips, 0);

  drill.drive_player({65, 0}, 5);
  drill.run(20);
  EXPECT_EQ(mate.mind.follower().stance(), Stance::kClimb);
  EXPECT_EQ(mate.mind.posts().front().post.kind, PostKind::kClimb);
  EXPECT_NEAR(drill.place(mate.id).x, 50, 8) << "in file, behind the player";
  EXPECT_GT(drill.world.find(mate.id)->body.position.z, 10);

  drill.world.apply(Respawn{mate.id, {{-60, 30}}});
  drill.drive_player({12, 0}, 8);
  for (int swerve = 0; swerve < 40; ++swerve)
    drill.drive_player({swerve % 2 == 0 ? -6.0 : 12.0, 0}, 8);
  EXPECT_EQ(flips, 1);
  drill.drive_player({-25, 0}, 8);
  EXPECT_EQ(mate.mind.follower().stance(), Stance::kOpen);
}

TEST(Following, WeavingAlongTheEdgeOfGrassFlipsNothing) {
  Drill drill(grassy());
  drill.put_player({33, 0});
  const Drill::Mate& mate = drill.enlist(CrewRole::kEscort, {60, 0});
  int flips = 0;
  count_flips(drill, mate, flips);
  for (int swerve = 1; swerve <= 60; ++swerve)
    drill.drive_player(
        Vec2{std::cos(swerve * 0.3), std::sin(swerve * 0.3)} * (swerve % 2 == 0 ? 33 : 27), 8);
  EXPECT_EQ(flips, 0);
  drill.drive_player({}, 8);
  EXPECT_EQ(flips, 1);
}

TEST(Recovery, StaysCloserThanAnEscortAndMirrorsCover) {
  Drill drill(grassy());
  drill.put_player({-100, 0});
  const VehicleId medic = drill.enlist(CrewRole::kRecovery, {-130, 10}).id;
  const VehicleId escort = drill.enlist(CrewRole::kEscort, {-130, -10}).id;
  drill.run(15);
  EXPECT_LT(drill.gap(medic, drill.player), drill.gap(escort, drill.player) - 2);
  drill.drive_player({-24, 0}, 6);
  drill.run(20);
  EXPECT_GT(drill.world.level().grass_depth_at(drill.place(medic)), 0);
  EXPECT_LT(drill.gap(medic, drill.player), 14);
  drill.drive_player({-24, 80}, 6);
  drill.run(10);
  EXPECT_LT(drill.gap(medic, drill.player), 14);
}

TEST(SharingCover, ATeammateMakesRoomOnlyWhenThePlayerHeadsForItsPost) {
  Drill drill(grassy());
  drill.put_player({});
  const VehicleId mate = drill.enlist(CrewRole::kEscort, {-22, 0}).id;
  drill.run(15);
  const Vec2 post = drill.place(mate);
  drill.drive_player(post * -0.1, 1.5);
  drill.run(3);
  EXPECT_FALSE(drill.said(mate, RadioLine::kMakingRoom));
  EXPECT_LT(length(drill.place(mate) - post), 0.5);

  drill.after_tick = [&] { ASSERT_FALSE(drill.world.find(mate)->chassis_touching); };
  drill.drive_player(post, 1.5);
  drill.run(5);
  EXPECT_TRUE(drill.said(mate, RadioLine::kMakingRoom));
  EXPECT_GT(drill.gap(mate, drill.player), 5);
  EXPECT_GT(drill.world.level().grass_depth_at(drill.place(mate)), 0) << "it is still in cover";
}

}  // namespace
}  // namespace switchback
