// Posts, and the selectors that rate them.
#include <gtest/gtest.h>

#include "common/core/value_fields.h"
#include "server/modes/salvage/crew/follower.h"
#include "tests/modes/salvage/tactics_rig.h"

namespace switchback {
namespace {

// Along the y axis.
Level with_wall(Level level = meadow()) {
  add_box(level.scenery, {{-0.5, -30, 0}, {0.5, 30, 4}});
  return level;
}

TEST(Posts, ComeFromTheMeshAndFromTheLevel) {
  Level level = with_wall();
  level.tall_grass = {{{60, 0}, 12}};
  level.mode_tables =
      Value::Table{{"salvage", to_value(SalvagePlan{.posts = {{{-61, 1}, PostKind::kHide}}})}};
  TacticsRig rig(level);
  const std::vector<Post> posts = rig.posts().near({}, 80);
  // One for each 6 m square.
  EXPECT_NEAR(static_cast<double>(posts.size()), kPi * 80 * 80 / 36, 25);
  for (const Post& post : posts) {
    const Vec2 at = post.at.xy();
    if (std::abs(at.y) < 30) {
      EXPECT_GT(std::abs(at.x), 0.5 + 0.95) << "there is no room for the vehicle";
      EXPECT_EQ(post.kind == PostKind::kCover, std::abs(at.x) < 5.5);
    }
    EXPECT_EQ(post.kind == PostKind::kHide, length(at - Vec2{60, 0}) < 10 || at == (Vec2{-61, 1}));
  }
  EXPECT_EQ(std::ranges::count(posts, Vec3{-61, 1, 0}, &Post::at), 1);
}

TEST(Posts, AClimbIsBothSteepAndNarrow) {
  TacticsRig ramp(with_ramp());
  EXPECT_TRUE(ramp.posts().is_climb({40, 0, 10}));
  EXPECT_FALSE(ramp.posts().is_climb({-10, 0, 0}));
  TacticsRig hillside(plane_level(1, 14, 1024));
  EXPECT_FALSE(hillside.posts().is_climb({}));
}

TEST(Selectors, GrassRaisesARatingAndATakenPostHasNone) {
  const TacticsRig rig;
  PostQuery query{.near = {}, .range = 40};
  EXPECT_DOUBLE_EQ(rate(rig.world, {{10, 0, 0}}, query), 0.75);
  EXPECT_DOUBLE_EQ(rate(rig.world, {{10, 0, 0}, PostKind::kFollow, true}, query), 1.05);
  const std::vector<Post> posts{{{10, 0, 0}}, {{0, 16, 0}, PostKind::kHide, true}, {{50, 0, 0}}};
  const std::vector<RatedPost> ranked = rank(rig.world, posts, query);
  ASSERT_EQ(ranked.size(), 2);
  EXPECT_TRUE(ranked.front().post.in_grass);
  query.taken = {{{0, 15}, 4}};
  EXPECT_FALSE(rank(rig.world, posts, query).front().post.in_grass);
}

TEST(Selectors, CoverAndHidingPutTheWallBeforeTheThreat) {
  TacticsRig rig(with_wall());
  for (const PostKind selector : {PostKind::kCover, PostKind::kHide}) {
    for (const double side : {-1, 1}) {
      const PostQuery query{selector, {side * 4, 0}, 30, {{side * 50, 0, 2}}};
      const std::vector<RatedPost> ranked = rank(rig.world, rig.posts().near({}, 30), query);
      ASSERT_FALSE(ranked.empty());
      EXPECT_LT(ranked.front().post.at.x * side, 0);
    }
  }
}

TEST(Fan, EachOfTheThreeLinesMustBeClear) {
  // From the player at the origin to (-20, 20), on to (-10, 20), and back.
  const auto passes_with_a_pillar_at = [](Vec2 at) {
    Level level = meadow();
    add_box(level.scenery, Box::around({at.x, at.y, 2}, {0.3, 0.3, 2}));
    TacticsRig rig(level);
    return passes_line_checks(rig.posts().mesh(), {}, {1, 0}, {-20, 20});
  };
  EXPECT_TRUE(passes_with_a_pillar_at({10, 10}));
  EXPECT_FALSE(passes_with_a_pillar_at({-13, 13}));
  EXPECT_FALSE(passes_with_a_pillar_at({-15, 20}));
  EXPECT_FALSE(passes_with_a_pillar_at({-7, 14}));
}

}  // namespace
}  // namespace switchback
