// Boost, jumps, grip on walls, pads and zones.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/gear/game_rig.h"

namespace switchback {
namespace {

std::string pad_file(const std::string& keys) {
  return "format = 1\nname = 'Pad'\nkind = 'loose'\n[body]\nmass_kg = 1\nsize_m = [2, 2, 0.1]\n"
         "center_of_mass_height_m = 0.05\n[pad]\n" +
         keys;
}

std::vector<std::string> crossings_of(const GameRig& rig) {
  std::vector<std::string> found;
  for (const Event& event : rig.events) {
    if (event.type != EventType::kEnteredZone && event.type != EventType::kLeftZone) continue;
    found.push_back((event.type == EventType::kEnteredZone ? "+" : "-") +
                    rig.world.level().zones[event.zone].name);
  }
  return found;
}

TEST(Boost, AddsItsAccelerationForAsLongAsTheTankLastsAndThenRefills) {
  GameRig rig;
  VehicleParams params = load_vehicle("striker");
  params.boost = {.acceleration_mps2 = 10, .tank_s = 1.5, .refill_s_per_s = 0.25};
  const VehicleId car = rig.spawn(params, {.lift = 500});
  rig.world.set_input(car, {.boost = true});
  rig.run(3);
  EXPECT_NEAR(rig.body(car).velocity.x, 15, 0.01);
  rig.world.set_input(car, {});
  rig.run(2);
  EXPECT_NEAR(rig.state(car).stunts->boost, 0.5, 1e-3);
}

TEST(Boost, StopsAtItsTopSpeedAndAResetDoesNotFillTheTank) {
  GameRig rig;
  VehicleParams params = load_vehicle("striker");
  params.boost = {.acceleration_mps2 = 10, .top_speed_mps = 8, .tank_s = 3};
  const VehicleId car = rig.spawn(params, {.lift = 500});
  rig.world.set_input(car, {.boost = true});
  rig.run(2);
  EXPECT_NEAR(rig.body(car).velocity.x, 8, 0.01);
  rig.world.apply(Respawn{car});
  EXPECT_NEAR(rig.state(car).stunts->boost, 1, 1e-3);
}

TEST(Jump, RisesAsItsSpeedSaysAndJumpsInTheAirOnlyAsOftenAsItMay) {
  for (const int rate : {30, 60, 240}) {
    GameRig rig("", rate);
    const VehicleId car = rig.spawn(load_vehicle("striker"));
    rig.run(2);
    const double rest = rig.body(car).position.z;
    rig.world.set_input(car, {.jump = 1});
    do rig.step();
    while (rig.body(car).velocity.z > 0);
    EXPECT_NEAR(rig.body(car).position.z - rest, 5.5 * 5.5 / (2 * kGravity), 0.1) << rate;

    for (const auto& [presses, gain] : {std::pair<Presses, double>{2, 5.5}, {3, 0}}) {
      const double before = rig.body(car).velocity.z;
      rig.world.set_input(car, {.jump = presses});
      rig.run(0.5);
      EXPECT_NEAR(rig.body(car).velocity.z - before, gain - 0.5 * kGravity, 0.05) << rate;
    }
  }
}

TEST(WallGrip, HoldsACarThatDrivesAlongAWallFromWhichItWouldFall) {
  const auto height_after = [](bool grips) {
    GameRig rig("[[solid]]\nshape = 'box'\nsize_m = [300, 2, 60]\nat_m = [0, -1]");
    VehicleParams params = load_vehicle("striker");
    if (!grips) params.wall_grip.reset();
    const VehicleId car = rig.spawn(params, {{-100, 20}, 0, 15});
    const double rest = rig.body(car).position.z;
    rig.world.apply(SetBody{car, Vec3{-100, rest, 30}, Vec3{-kPi / 2, 0, 0}});
    rig.world.set_input(car, {.throttle = 0.7F});
    rig.run(2);
    return rig.body(car).position.z;
  };
  EXPECT_GT(height_after(true), 27);
  EXPECT_LT(height_after(false), 30 - 0.9 * kGravity * 2 * 2 / 2);
}

TEST(WallGrip, TheStrikerDrivesUpTheStadiumsCurvedWallAtSpeed) {
  for (const double speed : {12.0, 30.0}) {
    GameRig rig(std::make_shared<const Level>(load_level("stadium")));
    const VehicleId car = rig.spawn(load_vehicle("striker"), {{-20, 20}, radians(50), speed});
    rig.world.set_input(car, {.throttle = 1});
    while (rig.body(car).position.z < 8 && rig.seconds() < 4) rig.step();
    EXPECT_NEAR(rig.body(car).position.y, 34 - 0.3, 0.2) << speed;
    EXPECT_LT(rotate(rig.body(car).orientation, kUp).y, -0.95) << speed;
    EXPECT_GT(length(rig.body(car).velocity), 0.6 * speed);
  }
}

TEST(Pad, RefillsOneTankAndThenNoneUntilItHasCooledDown) {
  GameRig rig;
  const VehicleId pad = rig.spawn(pad_file("boost_s = 1.5\ncooldown_s = 3"), {{10, 0}});
  rig.run(2);
  const auto tank_after_passing = [&] {
    const VehicleId car = rig.spawn(load_vehicle("striker"), {.speed = 20});
    rig.world.apply(SetBoost{car, 0});
    rig.run(1);
    const VehicleState after = rig.state(car);
    EXPECT_NEAR(after.body.position.z, rig.world.spec(after.model).rest_height, 0.02);
    rig.world.apply(Despawn{car});
    return after.stunts->boost;
  };
  EXPECT_EQ(tank_after_passing(), 1.5F);
  EXPECT_EQ(tank_after_passing(), 0);
  rig.run(1);
  EXPECT_TRUE(rig.state(pad).asleep);
  EXPECT_EQ(tank_after_passing(), 1.5F);
  EXPECT_EQ(std::ranges::count(rig.events, EventType::kPad, &Event::type), 2);
  EXPECT_EQ(rig.body(pad).position.xy(), (Vec2{10, 0}));
}

TEST(Pad, IsLeftForOneWhoNeedsItAndRepairsOrLaunchesAtOnce) {
  GameRig rig;
  const VehicleId pad = rig.spawn(pad_file("repairs = true"));
  const VehicleId car = rig.spawn(load_vehicle("banger"));
  rig.run(0.5);
  EXPECT_EQ(rig.state(pad).pad_ready_at, 0);
  rig.world.apply(AddDamage{car, 5000});
  rig.step();
  EXPECT_FALSE(rig.state(car).condition);

  rig.spawn(pad_file("launch_mps = [0, 0, 12]"), {{0, 50}});
  const VehicleId ball = rig.spawn(ball_file(1, 0), {{0, 50}});
  rig.step();
  EXPECT_NEAR(rig.body(ball).velocity.z, 12, 1e-9);
}

TEST(Zones, EachShapeIsEnteredAndLeftWhereItsOutlineSays) {
  GameRig rig(R"(
[[zone]]
name = "box"
center_m = [10, 0, 0]
size_m = [20, 2, 4]
heading_deg = 90
[[zone]]
name = "sphere"
shape = "sphere"
center_m = [20, 0, 4.5]
size_m = [10, 10, 10]
[[zone]]
name = "cylinder"
shape = "cylinder"
center_m = [40, 3, 0]
size_m = [10, 10, 4]
[[zone]]
name = "corner"
shape = "cylinder"
center_m = [60, 5.1, 0]
size_m = [10, 10, 4])");
  const VehicleId ball = rig.spawn(ball_file(1, 0));
  rig.world.apply(SetBody{ball, {}, {}, Vec3{6, 0, 0}, Vec3{0, 12, 0}});
  rig.run(12);
  EXPECT_THAT(crossings_of(rig),
              testing::ElementsAre("+box", "-box", "+sphere", "-sphere", "+cylinder", "-cylinder"));
  const std::array edges{9.0, 11.0, 17.0, 23.0, 36.0, 44.0};
  for (std::size_t i = 0; i < std::min(edges.size(), rig.events.size()); ++i)
    EXPECT_NEAR(rig.events[i].position.x, edges[i] + 0.05, 0.06);
}

TEST(Zones, OneThatIsCrossedWithinATickOrByAPlacementStillRaisesBothEvents) {
  GameRig rig("[[zone]]\nname = 'thin'\ncenter_m = [10, 0, 0]\nsize_m = [0.1, 10, 10]");
  const VehicleId ball = rig.spawn(ball_file(1, 0), {.speed = 250});
  rig.run(0.2);
  for (const double x : {10, 30}) {
    rig.world.apply(Respawn{ball, {{x, 0}}});
    rig.run(2);
  }
  EXPECT_THAT(crossings_of(rig), testing::ElementsAre("+thin", "-thin", "+thin", "-thin"));
}

}  // namespace
}  // namespace switchback
