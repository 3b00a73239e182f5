// What a client is told of the AI's plans.
#include <gtest/gtest.h>

#include <algorithm>

#include "client/replica/tuning_client.h"
#include "tests/modes/match_session.h"

namespace switchback {
namespace {

AiDebugDraw sketch_from(MatchSession& session) {
  SessionClient& client = session.join(kLossyLink, {.spectate = true});
  client.replica->tuning_client().want_debug_draw(true);
  session.run(4);
  return client.replica->tuning_client().debug_draw().value();
}

Vec2 place_of(const AiDebugLine::Point& point) { return {point[0], point[1]}; }

TEST(Sketches, AServerWithoutAiDebugTellsNothing) {
  MatchSession session(eight_level(), {.ai = 2});
  const AiDebugDraw sketch = sketch_from(session);
  EXPECT_FALSE(sketch.allowed);
  EXPECT_TRUE(sketch.lines.empty());
}

TEST(Sketches, EachOfTheNearestDriversHasAPathFourProbesAndACircleOnEachSide) {
  MatchSession session(eight_level(), {.ai = 10, .ai_debug = true});
  const AiDebugDraw sketch = sketch_from(session);
  const auto count = [&](AiDebugLineKind kind) {
    return std::ranges::count(sketch.lines, kind, &AiDebugLine::kind);
  };
  EXPECT_EQ(count(AiDebugLineKind::kPath), 8);
  EXPECT_EQ(count(AiDebugLineKind::kProbe) + count(AiDebugLineKind::kProbeHit), 4 * 8);
  EXPECT_EQ(count(AiDebugLineKind::kTurningCircle), 2 * 8);
  for (const AiDebugLine& line : sketch.lines) {
    if (line.kind != AiDebugLineKind::kTurningCircle) continue;
    // A car turns about a point that is abreast of it.
    const Vec2 center = place_of(line.points[0]);
    EXPECT_NEAR(std::abs(center.y), length(place_of(line.points[1]) - center), 0.5);
  }
}

}  // namespace
}  // namespace switchback
