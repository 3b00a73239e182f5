// Laps along made-up paths, whose times follow from their lengths.
#include "server/modes/lap_judge.h"

#include <gmock/gmock.h>

namespace switchback {
namespace {

// 300 m east and then 300 m north, with no checkpoint but its ends. The road is 10 m wide.
Racetrack corner_track() {
  return Racetrack(Route{.points = {{-20, 0}, {300, 0}, {300, 320}}, .width = 10},
                   std::vector<Checkpoint>{{{0, 0}, 0, 20}, {{300, 300}, 90, 20}});
}

LapJudge judge_path(const std::vector<Vec2>& corners, const std::vector<Change>& changes = {},
                    const Racetrack& course = corner_track()) {
  constexpr double kSpeed = 20;
  constexpr int kRate = 60;
  const auto track = std::make_shared<const Racetrack>(course);
  Vec2 at{-0.1, 0};
  const auto state = [&] { return VehicleState{.body = {{at.x, at.y, 0}}, .intangible = true}; };
  LapJudge judge(track, state(), kRate);
  for (const Vec2 corner : corners) {
    while (length(corner - at) > 1e-6 && !judge.is_over()) {
      at = at + (corner - at) * std::min(kSpeed / kRate / length(corner - at), 1.0);
      judge.update(state(), changes);
    }
  }
  return judge;
}

TEST(LapJudge, TimesEqualSectorsFromTheLineAndWithinTheTick) {
  const LapJudge judge = judge_path({{299.9, 0}, {299.9, 310}});
  EXPECT_EQ(judge.fault(), LapFault::kNone);
  // The path is 0.1 m shorter than the road, which is 5 ms.
  EXPECT_THAT(judge.splits(), testing::ElementsAre(10'000, 19'995, 29'995));
  EXPECT_NEAR(judge.lead(), 0.005, 1e-9);
}

TEST(LapJudge, AShortcutIsAFaultButRunningWideIsNot) {
  EXPECT_EQ(judge_path({{270, 0}, {300, 30}, {300, 310}}).fault(), LapFault::kCut);
  EXPECT_EQ(judge_path({{290, 0}, {300, 10}, {300, 310}}).splits().size(), kSectors)
      << "on the road";
  EXPECT_EQ(judge_path({{200, 0}, {312, -12}, {300, 100}, {300, 310}}).splits().size(), kSectors);
}

TEST(LapJudge, CrossingTheInfieldOfAHairpinIsAFaultWhereverItIsDone) {
  for (const double gap : {16, 25, 60}) {
    const Racetrack hairpin(
        Route{.points = {{-20, 0}, {300, 0}, {300, gap}, {-20, gap}}, .width = 10},
        std::vector<Checkpoint>{{{0, 0}, 0, 12}, {{0, gap}, 180, 12}});
    for (int x = 20; x < 270; x += 7) {
      EXPECT_EQ(judge_path({{1.0 * x, 0}, {1.0 * x, gap}, {-10, gap}}, {}, hairpin).fault(),
                LapFault::kCut)
          << gap << " m at " << x;
    }
  }
}

TEST(LapJudge, APushIsAFaultButDamageIsNot) {
  const std::vector<Vec2> road{{300, 0}, {300, 310}};
  EXPECT_EQ(judge_path(road, {Push{}}).fault(), LapFault::kInterference);
  EXPECT_EQ(judge_path(road, {Respawn{}}).fault(), LapFault::kInterference);
  EXPECT_EQ(judge_path(road, {Tow{}}).fault(), LapFault::kInterference);
  EXPECT_EQ(judge_path(road, {AddDamage{}}).splits().size(), kSectors);
}

}  // namespace
}  // namespace switchback
