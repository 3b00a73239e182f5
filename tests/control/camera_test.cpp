#include <gtest/gtest.h>

#include "client/desktop/camera/camera_rig.h"
#include "client/desktop/hud/hud.h"
#include "client/desktop/settings/options.h"
#include "common/content/load.h"
#include "common/level/casts.h"
#include "common/level/compiled_level.h"
#include "tests/support/rig/scenes.h"

namespace switchback::desktop {
namespace {

constexpr double kFrame = 1.0 / 60;
constexpr std::array kKinds{CameraKind::kChase, CameraKind::kHood, CameraKind::kOrbit};

struct CameraFixture {
  explicit CameraFixture(Level level) : world(std::make_shared<const Level>(std::move(level))) {
    world.add_model(reference_car());
  }

  Vec3 eye(CameraRig& rig, const Vec3& at, const Quat& turn = {}) const {
    PosedVehicle car;
    car.state.body = {.position = at, .orientation = turn};
    return rig.follow(world, &car, kFrame).eye.origin;
  }

  World world;
};

Level level_with(const std::vector<Box>& solids) {
  Level level = plane_level();
  for (const Box& box : solids) add_box(level.scenery, box);
  return level;
}

TEST(CameraRig, EveryCameraStaysOverSteepHillsWhileTheCarTumbles) {
  Level hills = cell_level(200, 2);
  HeightGrid& grid = hills.terrain;
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      grid.heights[grid.index(column, row)] =
          static_cast<float>(6 * std::sin(column / 2.5) * std::cos(row / 3.5));
    }
  }
  const CameraFixture set(hills);
  for (const CameraKind kind : kKinds) {
    CameraRig rig(kind);
    for (int frame = 0; frame < 600; ++frame) {
      const Vec2 at{0.3 * frame - 90, 0.1 * frame};
      rig.turn({0.03, 0.01});
      const Vec3 eye = set.eye(rig, {at.x, at.y, grid.height_at(at) + 0.6},
                               from_roll_pitch_yaw(0.05 * frame, 0.02 * frame, 0));
      ASSERT_GT(eye.z - grid.height_at(eye.xy()), View::kNear) << frame;
    }
  }
}

TEST(CameraRig, EveryCameraStaysInsideATunnelOnARaisedDeck) {
  const CameraFixture set(level_with({{{-100, -9, 0}, {100, 9, 5}},
                                      {{-100, -9, 7.6}, {100, 9, 9}},
                                      {{-100, 3, 5}, {100, 9, 8}},
                                      {{-100, -9, 5}, {100, -3, 8}}}));
  for (const CameraKind kind : kKinds) {
    CameraRig rig(kind);
    for (int frame = 0; frame < 600; ++frame) {
      rig.turn({0.03, 0.02 * std::sin(frame / 50.0)});
      const Vec3 eye = set.eye(rig, {0.1 * frame, 0, 5.6});
      ASSERT_LT(std::abs(eye.y), 3 - View::kNear) << frame;
      ASSERT_GT(eye.z, 5 + View::kNear) << frame;
      ASSERT_LT(eye.z, 7.6 - View::kNear) << frame;
    }
  }
}

TEST(CameraRig, AWallBringsTheChaseCameraCloserButAPostDoesNot) {
  const auto eye_with = [](const std::vector<Box>& solids) {
    CameraRig rig(CameraKind::kChase);
    return CameraFixture(level_with(solids)).eye(rig, {0, 0, 0.6});
  };
  ASSERT_LT(eye_with({}).x, -6);
  EXPECT_GT(eye_with({{{-30, -20, 0}, {-4, 20, 10}}}).x, -4 + View::kNear);
  EXPECT_EQ(eye_with({{{-3.2, -0.2, 0}, {-2.8, 0.2, 10}}}), eye_with({}));
}

TEST(CameraRig, TheChaseCameraStaysInsideALowWallAndKeepsTheCarInView) {
  constexpr double kRadius = 40;  // as in the derby
  Level level = plane_level();
  for (int i = 0; i < 16; ++i) {
    const Quat turn = from_roll_pitch_yaw(0, 0, i * kPi / 8);
    add_box(level.scenery, Box::around(rotate(turn, Vec3{kRadius + 0.5, 0, 0.6}), {0.5, 8.2, 0.6}),
            turn);
  }
  const CameraFixture set(level);
  CameraRig rig(CameraKind::kChase);
  // Around the wall, and spinning.
  for (int frame = 0; frame < 3000; ++frame) {
    PosedVehicle car;
    car.state.body = {
        .position = Vec3{std::cos(frame / 400.0), std::sin(frame / 400.0), 0} * (kRadius - 2.6) +
                    kUp * 0.55,
        .orientation = from_roll_pitch_yaw(0, 0, frame / 31.0)};
    const View view = rig.follow(set.world, &car, kFrame);
    ASSERT_LT(length(view.eye.origin.xy()), kRadius / std::cos(kPi / 16)) << frame;
    ASSERT_FALSE(set.world.cast(view.eye.origin, car.state.body.position)) << frame;
    ASSERT_LT(view.project(car.state.body.position).value().y, 1) << frame;
  }
}

TEST(CameraRig, TheChaseCameraSeesACarThreeMetersAheadOverItsOwnRoof) {
  const CameraFixture set(plane_level());
  const VehicleSpec& spec = set.world.spec({});
  const Vec3 car = kUp * spec.rest_height;
  CameraRig rig(CameraKind::kChase);
  const Vec3 tail_lamps{spec.chassis.max.x + 3, 0, 0.7};
  EXPECT_FALSE(cast_ray(spec.chassis, set.eye(rig, car) - car, tail_lamps - car));
}

TEST(CameraRig, TheChaseCameraSeesTheTailOfLowAndTallVehicles) {
  CameraFixture set(plane_level());
  for (const char* name : {"sedan", "motorcycle", "offroader", "truck", "tank", "crane"}) {
    PosedVehicle vehicle;
    vehicle.state.model = set.world.add_model(load_vehicle(name));
    const VehicleSpec& spec = set.world.spec(vehicle.state.model);
    vehicle.state.body.position = kUp * spec.rest_height;
    const View view = CameraRig(CameraKind::kChase).follow(set.world, &vehicle, kFrame);
    EXPECT_LT(view.project(vehicle.state.body.position + spec.chassis.min).value().y, 1) << name;
  }
}

TEST(CameraRig, SpeedWidensTheChaseCameraFromWhatItsSettingsGive) {
  const CameraFixture set(plane_level());
  const auto view_at = [&](double speed, const CameraSettings& settings) {
    PosedVehicle car;
    car.state.body = {.position = kUp, .velocity = kForward * speed};
    CameraRig rig(CameraKind::kChase);
    rig.set_settings(settings);
    return rig.follow(set.world, &car, kFrame);
  };
  const CameraSettings wide{radians(80), 1.5};
  EXPECT_DOUBLE_EQ(view_at(0, wide).field_of_view, radians(80));
  EXPECT_NEAR(view_at(0, wide).eye.origin.x, 1.5 * view_at(0, {}).eye.origin.x, 1e-9);
  EXPECT_GT(view_at(45, {}).field_of_view, view_at(0, {}).field_of_view + radians(15));
}

TEST(CameraRig, ADriverWhoAimsKeepsTheSightInTheMiddleColumnOfThePicture) {
  CameraFixture set(plane_level());
  PosedVehicle tank;
  tank.state.model = set.world.add_model(load_vehicle("tank"));
  tank.state.body.position = kUp;
  for (const CameraKind kind : {CameraKind::kChase, CameraKind::kHood}) {
    for (const Vec2 aim : {Vec2{2, -8}, Vec2{-1, 30}, Vec2{3, 0}}) {
      tank.joints.turret_yaw = aim.x;
      tank.joints.turret_pitch = radians(aim.y);
      const Frame barrel = barrel_in_world(set.world.params(tank.state.model), tank).frame();
      const View view = CameraRig(kind).follow_turret(set.world, tank, kFrame);
      const Vec2 sight = view.project(barrel.to_world(kForward * 150)).value();
      EXPECT_NEAR(sight.x, 0.5, 0.01);
      EXPECT_NEAR(sight.y, 0.5, 0.48);
      EXPECT_LT(view.project(barrel.origin).value().y, 1);
    }
  }
}

TEST(TracksideCamera, StandsStillZoomsAndCutsAroundALapWithTheCarInSight) {
  const CameraFixture set(load_level("circuit"));
  const Level& level = set.world.level();
  const Racetrack track(*level.find_route(level.course.value().route));
  CameraRig rig(CameraKind::kTrackside);
  View last;
  int cuts = 0;
  int hidden = 0;
  const auto frames = static_cast<int>(track.length() / 30 / kFrame);
  for (int frame = 0; frame < frames; ++frame) {
    const TrackPoint point = track.point_at(30 * kFrame * frame);
    PosedVehicle car;
    car.state.id = VehicleId{1};
    car.state.body = {.position = {point.at.x, point.at.y, level.terrain.height_at(point.at) + 0.6},
                      .orientation = from_roll_pitch_yaw(0, 0, point.heading()),
                      .velocity = Vec3{point.direction.x, point.direction.y, 0} * 30};
    const View view = rig.follow(set.world, &car, kFrame);
    cuts += view.eye.origin != std::exchange(last, view).eye.origin ? 1 : 0;
    hidden += set.world.cast(view.eye.origin, car.state.body.position + kUp * 0.8) ? 1 : 0;
    // The car is in the middle, and its length is a good part of the picture's height.
    ASSERT_LT(length(view.project(car.state.body.position).value() - Vec2{0.5, 0.5}), 1e-6);
    ASSERT_NEAR(4.5 / distance(view.eye.origin, car.state.body.position) / view.field_of_view, 0.5,
                0.3);
  }
  EXPECT_NEAR(frames * kFrame / cuts, 4, 1.5);  // seconds a shot
  EXPECT_LT(hidden, frames / 50);
}

TEST(TracksideCamera, FindsAViewWithNoCourseAndInATunnel) {
  const CameraFixture set(level_with({{{100, -9, 3}, {300, 9, 30}},
                                      {{100, 3, 0}, {300, 40, 30}},
                                      {{100, -40, 0}, {300, -3, 30}}}));
  CameraRig rig(CameraKind::kTrackside);
  int hidden = 0;
  for (int frame = 0; frame < 1200; ++frame) {
    PosedVehicle car;
    car.state.id = VehicleId{1};
    car.state.body = {.position = {20 * kFrame * frame, 0, 0.6}, .velocity = kForward * 20};
    const Vec3 eye = rig.follow(set.world, &car, kFrame).eye.origin;
    ASSERT_LT(distance(eye, car.state.body.position), 80);
    hidden = set.world.cast(eye, car.state.body.position + kUp * 0.8) ? hidden + 1 : 0;
    ASSERT_LT(hidden * kFrame, 0.4) << frame;
  }
}

TEST(CameraRig, ACameraStaysOverAMovingDeckAndOverWater) {
  Level level = plane_level();
  add_box(level.movers.emplace_back().mesh, {{-30, -30, -1}, {30, 30, 0}});
  level.movers.back().origin = {0, 0, 8};
  level.waters.push_back({.center = {500, 0}, .size = {100, 100}, .height = 4, .wave_height = 1});
  const CameraFixture set(level);
  CameraRig rig(CameraKind::kOrbit);
  set.eye(rig, {0, 0, 8.6});
  rig.turn({0, 2});
  EXPECT_GT(set.eye(rig, {0, 0, 8.6}).z, 8 + View::kNear);
  EXPECT_GT(set.eye(rig, {500, 0, 4.2}).z, 4.5 + View::kNear);
}

TEST(CameraRig, TheFreeCameraSlidesAlongAWallAndTheGround) {
  const CameraFixture set(level_with({{{20, -900, 0}, {21, 900, 50}}}));
  CameraRig rig(CameraKind::kChase);
  View view;
  // A frame of 0.1 s carries it farther than the wall is thick.
  for (int frame = 0; frame < 50; ++frame) {
    view = rig.fly(set.world, {.throttle = 1, .rise = -1, .strafe = 1}, 0.1, Vec3{0, 0, 10});
  }
  EXPECT_NEAR(view.eye.origin.x, 20 - CameraCollision::kMargin, 1e-6);
  EXPECT_LT(view.eye.origin.y, -4 * FreeCamera::kSpeed);
  EXPECT_NEAR(view.eye.origin.z, ChaseCamera::kClearance, 0.02);
}

TEST(CameraRig, TheHoodCameraRidesAndRollsWithTheCar) {
  const CameraFixture set(plane_level());
  PosedVehicle car;
  car.state.body = {.position = {5, 5, 20}, .orientation = from_roll_pitch_yaw(0.5, 0, 2)};
  const View view = CameraRig(CameraKind::kHood).follow(set.world, &car, 0);
  const Frame body = car.state.body.frame();
  EXPECT_NEAR(dot(view.eye.axes.left, body.axes.left), 1, 1e-6);
  EXPECT_GT(body.to_local(view.eye.origin).x, 0);
  EXPECT_GT(body.to_local(view.eye.origin).z, set.world.spec(car.state.model).chassis.max.z);
}

TEST(CameraRig, AnOrbitStaysWhereItIsPutAndTheChaseCameraTurnsBack) {
  const CameraFixture set(plane_level());
  const Vec3 car{0, 0, 0.6};
  for (const CameraKind kind : {CameraKind::kOrbit, CameraKind::kChase}) {
    CameraRig rig(kind);
    const Vec2 before = set.eye(rig, car).xy();
    rig.turn({kPi, 0});
    EXPECT_LT(length(set.eye(rig, car).xy() + before), 1e-4);
    for (int frame = 0; frame < 300; ++frame) set.eye(rig, car);
    EXPECT_LT(length(set.eye(rig, car).xy() - before * (kind == CameraKind::kOrbit ? -1 : 1)),
              1e-3);
    rig.zoom(-3);
    EXPECT_GT(length(set.eye(rig, car).xy()), 1.2 * length(before));
  }
}

TEST(CameraRig, OnlyThoseWhoMayFlyComeToTheFreeCamera) {
  for (const bool may_fly : {false, true}) {
    CameraRig rig(CameraKind::kHood);
    rig.next(may_fly);
    EXPECT_EQ(rig.kind(), CameraKind::kOrbit);
    rig.next(may_fly);
    EXPECT_EQ(rig.flies(), may_fly);
    if (may_fly) rig.next(may_fly);
    EXPECT_EQ(rig.kind(), CameraKind::kChase);
    EXPECT_FALSE(rig.flies());
  }
}

Vec3 map_color(const Level& level, Vec2 at) {
  return ui::map_color(CompiledLevel(std::make_shared<const Level>(level)), at, 10);
}

TEST(MapColor, ShowsSurfacesWaterAndWhichWayHillsFace) {
  Level level = plane_level();
  level.surfaces.front().color = {0.6, 0.3, 0.1};
  level.waters.push_back({.center = {100, 0}, .size = {50, 50}, .height = 3});
  const Vec3 flat = map_color(level, {});
  EXPECT_NEAR(dot(normalized(flat), normalized(level.surfaces.front().color)), 1, 1e-9);
  EXPECT_GT(map_color(level, {100, 0}).z, 2 * map_color(level, {100, 0}).x);
  level.terrain = plane_grid({1000, 1000}, 0.3);
  EXPECT_GT(map_color(level, {}).x, flat.x) << "it faces west";
}

TEST(MapColor, ShowsSceneryThatCanBeSeenAndZoomsInOnASmallTown) {
  Level level = plane_level();
  level.surfaces = {{.color = {0, 1, 0}}};
  add_box(level.scenery, {{-80, -30, 0}, {80, 30, 5}});
  level.surfaces.push_back({.color = {1, 0, 0}});
  for (MeshTriangle& triangle : level.scenery.triangles) triangle.surface = 1;
  ui::MapColors colors;
  colors.use_level(std::make_shared<const CompiledLevel>(std::make_shared<const Level>(level)));
  EXPECT_EQ(colors.range(), 80);
  EXPECT_EQ(normalized(colors.at(0, 0)), kForward);
  EXPECT_EQ(normalized(colors.at(0, ui::MapColors::kSide)), kLeft);
  level.surfaces[1].visible = false;
  EXPECT_EQ(normalized(map_color(level, {})), kLeft);
}

}  // namespace
}  // namespace switchback::desktop
