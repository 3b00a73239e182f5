// The physics view's shapes, sketches and projection.
#include <gtest/gtest.h>

#include "client/desktop/tools/physics/ai_figure.h"
#include "client/desktop/tools/physics/figure_painter.h"
#include "client/desktop/tools/physics/trace_figure.h"
#include "tests/support/rig/rig.h"

namespace switchback::desktop::physics {
namespace {

// At the origin, looking along +x, and seeing 45 degrees to every side.
constexpr View kSquareView{.field_of_view = kPi / 2, .aspect = 1};

TEST(ProjectedLine, FromBehindTheEyeStartsAtTheNearPlane) {
  const ProjectedLine line = project_line(kSquareView, {-5, 0.15, 0}, {10, 0.15, 0}).value();
  EXPECT_NEAR(line.from.x, 0.5 - 0.15 / View::kNear / 2, 1e-3);
  EXPECT_NEAR(line.to.x, 0.5 - 0.15 / 10 / 2, 1e-9);
  EXPECT_TRUE(line.reaches_end);
}

TEST(ProjectedLine, EndsAtThePicturesEdge) {
  const ProjectedLine line = project_line(kSquareView, {10, 0, 0}, {10, 0, 1e6}).value();
  EXPECT_NEAR(line.to.y, 0, 1e-9);
  EXPECT_FALSE(line.reaches_end);
}

TEST(ProjectedLine, IsNothingBehindTheEyeOrPastACorner) {
  EXPECT_FALSE(project_line(kSquareView, {-1, -1, 0}, {-9, 1, 0}));
  EXPECT_FALSE(project_line(kSquareView, {1, 3, 0}, {1, 0, 3}));
}

TEST(CollisionShape, OfABoxHasTwelveEdgesOfWhichThreeAreHiddenFromACorner) {
  Rig rig(reference_car());
  rig.edit([](VehicleState& car) { car.body = {{100, 0, 50}}; });
  StepTrace trace{.eye = {120, 20, 70}};
  rig.world.step(&trace);
  Figure figure;
  add_shapes({.edges = trace.vehicles.at(0).edges}, trace.eye, figure);
  ASSERT_EQ(figure.lines.size(), 12);
  EXPECT_EQ(std::ranges::count(figure.lines, Emphasis::kFaint, &Figure::Segment::emphasis), 3);
  Box drawn;
  for (const Figure::Segment& line : figure.lines) drawn = drawn.with(line.from).with(line.to);
  const Box& chassis = rig.world.spec({}).chassis;
  EXPECT_LT(distance(drawn.min, chassis.min + Vec3{100, 0, 50}), 1e-9);
  EXPECT_LT(distance(drawn.max, chassis.max + Vec3{100, 0, 50}), 1e-9);
}

TEST(CollisionShape, OfTheLevelIsTheNearestTrianglesThatFaceTheEye) {
  Level level = plane_level();
  for (int i = 0; i < 400; ++i) add_box(level.scenery, Box::around({3.0 * i, 0, 1}, {1, 1, 1}));
  World world(std::make_shared<Level>(level));
  const auto figure_within = [&](const Vec3& half_size) {
    StepTrace trace{.eye = {-50, 0, 1}, .solids_within = Box::around({}, half_size)};
    world.step(&trace);
    Figure figure;
    add_solids(trace.solids, {}, figure);
    return figure;
  };
  const Figure one = figure_within({1.5, 5, 5});
  EXPECT_EQ(one.lines.size(), 2 * 3);
  for (const Figure::Segment& line : one.lines) EXPECT_EQ(line.from.x, -1);

  const Figure all = figure_within({2000, 5, 5});
  EXPECT_EQ(all.lines.size(), 3 * kMaxTriangles);
  for (const Figure::Segment& line : all.lines) EXPECT_LT(line.from.x, 3 * kMaxTriangles / 2);
}

TEST(AiFigure, FollowsItsVehiclesPlaceAndHeadingButNotItsTilt) {
  const AiDebugDraw sketch{
      true,
      {{AiDebugLineKind::kProbeHit, VehicleId{1}, {{0, 0, 0}, {5, 0, 0}}},
       {AiDebugLineKind::kPath, kNoVehicle, {{1, 2, 3}, {4, 5, 6}}},
       {AiDebugLineKind::kProbe, VehicleId{2}, {{0, 0, 0}, {5, 0, 0}}},
       {AiDebugLineKind::kTurningCircle, kNoVehicle, {{0, 0, 0}}},
       {AiDebugLineKind::kTurningCircle, VehicleId{1}, {{0, 6, -1}, {6, 6, -1}}}}};
  const Pose north{{10, 20, 1}, from_roll_pitch_yaw(0.2, 0.3, kPi / 2)};
  Figure figure;
  add_ai_drawing(
      sketch,
      [&](VehicleId id) { return id == VehicleId{1} ? std::optional(north) : std::nullopt; },
      figure);
  ASSERT_GT(figure.lines.size(), 20);
  EXPECT_LT(distance(figure.lines[0].to, {10, 25, 1}), 1e-6);
  EXPECT_EQ(figure.lines[0].emphasis, Emphasis::kAlarm);
  EXPECT_EQ(figure.lines[1].to, (Vec3{4, 5, 6}));
  for (const Figure::Segment& rim : std::span(figure.lines).subspan(2)) {
    EXPECT_EQ(rim.layer, Layer::kTurningCircles);
    EXPECT_NEAR(distance(rim.from, {4, 20, 0}), 6, 1e-6);
  }
}

TEST(Figure, MovesWithItsBodyToWhereThatIsDrawn) {
  const Figure own{.arrows = {{Layer::kDrive, {1, 0, 0}, {3, 0, 0}}}};
  Figure drawn;
  drawn.add_moved(own, {{1, 0, 0}}, Pose{{0, 5, 0}, from_roll_pitch_yaw(0, 0, kPi / 2)}.frame());
  EXPECT_LT(distance(drawn.arrows.at(0).from, {0, 5, 0}), 1e-9);
  EXPECT_LT(distance(drawn.arrows.at(0).to, {0, 7, 0}), 1e-9);
}

}  // namespace
}  // namespace switchback::desktop::physics
