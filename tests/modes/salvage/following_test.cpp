// Teammates who keep with a player: in the open, on a climb and in cover.
#include <gtest/gtest.h>

#include "tests/modes/salvage/tactics_rig.h"

namespace switchback {
namespace {

Level grassy() {
  Level level = meadow();
  level.tall_grass = {{{0, 0}, 30}};
  return level;
}

// Counts the changes of a teammate's stance.
void count_flips(TacticsRig& rig, const TacticsRig::Mate& mate, int& flips) {
  rig.after_tick = [&mate, &flips, last = mate.mind.follower().stance()]() mutable {
    flips += std::exchange(last, mate.mind.follower().stance()) != last ? 1 : 0;
  };
}

TEST(Following, TeammatesFanOutBehindAndKeepUp) {
  TacticsRig rig;
  rig.put_player({-200, 0});
  const VehicleId left = rig.add_teammate(CrewRole::kEscort, {-215, 10}).id;
  const VehicleId right = rig.add_teammate(CrewRole::kEscort, {-215, -10}).id;
  rig.drive_player({0, 0}, 10);
  rig.after_tick = [&] {
    for (const VehicleId id : {left, right}) {
      ASSERT_GT(rig.gap(id, rig.player), 6);
      ASSERT_LT(rig.gap(id, rig.player), 35);
    }
  };
  rig.drive_player({200, 0}, 10);
  rig.run(10);
  EXPECT_GT(rig.place(left).y, 3);
  EXPECT_LT(rig.place(right).y, -3);
  EXPECT_LT(rig.speed(left) + rig.speed(right), 0.1);
}

TEST(Following, NobodyTakesAPlaceBeyondAWall) {
  Level level = meadow();
  add_box(level.scenery, {{-100, 5, 0}, {100, 6, 1}});
  TacticsRig rig(level);
  rig.put_player({});
  const TacticsRig::Mate& mate = rig.add_teammate(CrewRole::kEscort, {-40, -10});
  rig.run(15);
  ASSERT_FALSE(mate.mind.posts().empty());
  for (const RatedPost& each : mate.mind.posts()) EXPECT_LT(each.post.at.y, 5);
  EXPECT_LT(rig.gap(mate.id, rig.player), 20);
}

TEST(Following, SwervingAtTheFootOfAClimbFlipsNothingAndDrivingOnDoes) {
  TacticsRig rig(with_ramp());
  rig.put_player({-20, 0});
  const TacticsRig::Mate& mate = rig.add_teammate(CrewRole::kEscort, {-45, 0});
  int flips = 0;
  count_flips(rig, mate, flips);
  ASSERT_TRUE(rig.posts().is_climb({12, 0, 3}));
  for (int swerve = 0; swerve < 40; ++swerve)
    rig.drive_player({swerve % 2 == 0 ? 12.0 : -6.0, 0}, 8);
  EXPECT_EQ(flips, 0);

  rig.drive_player({65, 0}, 5);
  rig.run(20);
  EXPECT_EQ(mate.mind.follower().stance(), Stance::kClimb);
  EXPECT_EQ(mate.mind.posts().front().post.kind, PostKind::kClimb);
  EXPECT_NEAR(rig.place(mate.id).x, 50, 8) << "in file, behind the player";
  EXPECT_GT(rig.world.find(mate.id)->body.position.z, 10);

  rig.world.apply(Respawn{mate.id, {{-60, 30}}});
  rig.drive_player({12, 0}, 8);
  for (int swerve = 0; swerve < 40; ++swerve)
    rig.drive_player({swerve % 2 == 0 ? -6.0 : 12.0, 0}, 8);
  EXPECT_EQ(flips, 1);
  rig.drive_player({-25, 0}, 8);
  EXPECT_EQ(mate.mind.follower().stance(), Stance::kOpen);
}

TEST(Following, WeavingAlongTheEdgeOfGrassFlipsNothing) {
  TacticsRig rig(grassy());
  rig.put_player({33, 0});
  const TacticsRig::Mate& mate = rig.add_teammate(CrewRole::kEscort, {60, 0});
  int flips = 0;
  count_flips(rig, mate, flips);
  for (int swerve = 1; swerve <= 60; ++swerve)
    rig.drive_player(
        Vec2{std::cos(swerve * 0.3), std::sin(swerve * 0.3)} * (swerve % 2 == 0 ? 33 : 27), 8);
  EXPECT_EQ(flips, 0);
  rig.drive_player({}, 8);
  EXPECT_EQ(flips, 1);
}

TEST(Recovery, StaysCloserThanAnEscortAndMirrorsCover) {
  TacticsRig rig(grassy());
  rig.put_player({-100, 0});
  const VehicleId medic = rig.add_teammate(CrewRole::kRecovery, {-130, 10}).id;
  const VehicleId escort = rig.add_teammate(CrewRole::kEscort, {-130, -10}).id;
  rig.run(15);
  EXPECT_LT(rig.gap(medic, rig.player), rig.gap(escort, rig.player) - 2);
  rig.drive_player({-24, 0}, 6);
  rig.run(20);
  EXPECT_GT(rig.world.level().grass_depth_at(rig.place(medic)), 0);
  EXPECT_LT(rig.gap(medic, rig.player), 14);
  rig.drive_player({-24, 80}, 6);
  rig.run(10);
  EXPECT_LT(rig.gap(medic, rig.player), 14);
}

TEST(SharingCover, ATeammateMakesRoomOnlyWhenThePlayerHeadsForItsPost) {
  TacticsRig rig(grassy());
  rig.put_player({});
  const VehicleId mate = rig.add_teammate(CrewRole::kEscort, {-22, 0}).id;
  rig.run(15);
  const Vec2 post = rig.place(mate);
  rig.drive_player(post * -0.1, 1.5);
  rig.run(3);
  EXPECT_FALSE(rig.said(mate, RadioLine::kMakingRoom));
  EXPECT_LT(length(rig.place(mate) - post), 0.5);

  rig.after_tick = [&] { ASSERT_FALSE(rig.world.find(mate)->chassis_touching); };
  rig.drive_player(post, 1.5);
  rig.run(5);
  EXPECT_TRUE(rig.said(mate, RadioLine::kMakingRoom));
  EXPECT_GT(rig.gap(mate, rig.player), 5);
  EXPECT_GT(rig.world.level().grass_depth_at(rig.place(mate)), 0) << "it is still in cover";
}

}  // namespace
}  // namespace switchback
