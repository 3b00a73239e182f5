// What a client is told of the AI's plans.
#include <gtest/gtest.h>

#include <algorithm>

#include "client/replica/workshop.h"
#include "tests/modes/match_session.h"

namespace switchback {
namespace {

Sketch sketch_from(MatchSession& session) {
  SessionClient& client = session.join(kLossyLink, {.spectate = true});
  client.replica->workshop().want_sketches(true);
  session.run(4);
  return client.replica->workshop().sketch().value();
}

Vec2 place_of(const SketchLine::Point& point) { return {point[0], point[1]}; }

TEST(Sketches, AServerWithoutAiDebugTellsNothing) {
  MatchSession session(eight_level(), {.ai = 2});
  const Sketch sketch = sketch_from(session);
  EXPECT_FALSE(sketch.allowed);
  EXPECT_TRUE(sketch.lines.empty());
}

TEST(Sketches, EachOfTheNearestDriversHasAPathFourProbesAndACircleOnEachSide) {
  MatchSession session(eight_level(), {.ai = 10, .ai_debug = true});
  const Sketch sketch = sketch_from(session);
  const auto count = [&](SketchKind kind) {
    return std::ranges::count(sketch.lines, kind, &SketchLine::kind);
  };
  EXPECT_EQ(count(SketchKind::kPath), 8);
  EXPECT_EQ(count(SketchKind::kProbe) + count(SketchKind::kProbeHit), 4 * 8);
  EXPECT_EQ(count(SketchKind::kTurningCircle), 2 * 8);
  for (const SketchLine& line : sketch.lines) {
    if (line.kind != SketchKind::kTurningCircle) continue;
    // A car turns about a point that is abreast of it.
    const Vec2 center = place_of(line.points[0]);
    EXPECT_NEAR(std::abs(center.y), length(place_of(line.points[1]) - center), 0.5);
  }
}

}  // namespace
}  // namespace switchback
