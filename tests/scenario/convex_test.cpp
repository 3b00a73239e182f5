#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "common/content/load.h"
#include "common/core/random.h"
#include "common/core/scalar.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

ConvexParams block(const Box& box) {
  ConvexParams part;
  for (const double x : {box.min.x, box.max.x}) {
    for (const double y : {box.min.y, box.max.y}) {
      for (const double z : {box.min.z, box.max.z}) part.points_m.push_back({x, y, z});
    }
  }
  return part;
}

// Points on an egg as large as a car.
ConvexParams egg(Random& random) {
  ConvexParams part;
  while (part.points_m.size() < kMaxConvexPoints) {
    const Vec3 way =
        normalized(Vec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)});
    part.points_m.push_back(component_product(way, {2, 0.9, 0.6}) + kUp * 0.8);
  }
  return part;
}

VehicleParams shaped(VehicleParams params, std::vector<ConvexParams> parts) {
  params.body.convex = std::move(parts);
  return params;
}

// On a slab of the scenery with its top at 0, or else on the terrain.
Level floor_of(bool scenery) {
  Level level = plane_level();
  if (!scenery) return level;
  for (float& height : level.terrain.heights) height -= 5;
  add_box(level.scenery, {{-50, -50, -1}, {50, 50, 0}});
  return level;
}

TEST(ConvexShape, AnOverturnedCarRestsStillOnItsOwnRoof) {
  const VehicleParams car = shaped(reference_car(), {block({{-2, -0.8, 0.3}, {2, 0.8, 0.8}}),
                                                     block({{-1, -0.7, 0.8}, {1, 0.7, 1.1}})});
  for (const bool scenery : {false, true}) {
    Rig rig(car, floor_of(scenery), {{0.3, 0.1}, 0.5});
    rig.hold(0.3, from_roll_pitch_yaw(kPi, 0, 0));
    rig.run(3);
    EXPECT_NEAR(rig.position().z, 1.1 - car.body.center_of_mass_height_m, 0.005);
    EXPECT_LT(rig.speed(), 0.001);
  }
}

TEST(ConvexShape, AnArchPassesOverWhatItsBoxWouldHit) {
  const VehicleParams arch = shaped(reference_car(), {block({{-2, -0.9, 0.3}, {2, -0.5, 1.4}}),
                                                      block({{-2, 0.5, 0.3}, {2, 0.9, 1.4}}),
                                                      block({{-2, -0.9, 1.2}, {2, 0.9, 1.4}})});
  Level level = plane_level();
  add_box(level.scenery, {{10, -0.2, 0}, {11, 0.2, 1}});
  const auto reach = [&](const VehicleParams& params) {
    Rig rig(params, level, {{}, 0, 10});
    rig.run(2, {.clutch = 1});
    return rig.position().x;
  };
  EXPECT_NEAR(reach(arch), 20, 0.2);
  EXPECT_LT(reach(reference_car()), 10);
}

TEST(ConvexShape, ALanceHitsFromBeyondTheBox) {
  const VehicleParams lancer = shaped(reference_car(), {block({{-2, -0.2, 0.4}, {6, 0.2, 0.8}})});
  Rig rig(lancer, plane_level(), {{}, 0, 10});
  const VehicleId other =
      rig.add(shaped(reference_car(), {block({{-2, -1, 0.3}, {2, 1, 1}})}), {{15, 0}});
  rig.run_until({.clutch = 1}, 2, [&] { return rig.speed(other) > 1; });
  EXPECT_NEAR(rig.position(other).x - rig.position().x, 6 + 2, 0.05);
}

TEST(ConvexShape, RoundedBodiesNeverPassThroughEachOtherOrGainEnergy) {
  Random random(6);
  for (int trial = 0; trial < 30; ++trial) {
    SCOPED_TRACE(trial);
    Rig rig(shaped(reference_car(), {egg(random)}), plane_level(), {{-10, 0}, 0, 40});
    const double offset = random.between(-0.3, 0.3);
    const VehicleId other =
        rig.add(shaped(reference_car(), {egg(random)}), {{10, offset}, kPi, 40});
    const double start = rig.energy();
    rig.run(0.6, {.clutch = 1}, [&] {
      ASSERT_GT(distance(rig.position(), rig.position(other)), 0.6);
      ASSERT_LT(rig.energy(), start * 1.001);
    });
    EXPECT_LT(rig.energy(), 0.95 * start);
  }
}

TEST(ConvexShape, ARockComesToRestOnTheGround) {
  Random random(7);
  for (int trial = 0; trial < 12; ++trial) {
    SCOPED_TRACE(trial);
    const ConvexParams rock = egg(random);
    const VehicleParams params = shaped(load_vehicle("crate"), {rock});
    Rig rig(params, floor_of(trial % 2 == 1));
    const double pitch = random.between(0, 6);
    rig.hold(2, from_roll_pitch_yaw(random.between(0, 6), pitch, 0));
    rig.run(12);
    double lowest_corner = 1;
    for (const Vec3& point : rock.points_m) {
      const Vec3 local = point - kUp * params.body.center_of_mass_height_m;
      lowest_corner = std::min(lowest_corner, rig.body().frame().to_world(local).z);
    }
    EXPECT_NEAR(lowest_corner, 0, 0.01);
    EXPECT_LT(rig.speed(), 0.005);
  }
}

TEST(ConvexShape, AFlatPartIsRefusedByItsKey) {
  for (const ConvexParams& part :
       {block({{0, 0, 1}, {1, 1, 1}}), ConvexParams{{{0, 0, 0}, {1, 2, 3}}}, ConvexParams{}}) {
    EXPECT_THAT(find_problems(shaped(reference_car(), {block({{}, {1, 1, 1}}), part})),
                testing::ElementsAre(testing::Field(&Problem::key, "body.convex[1].points_m")));
  }
}

}  // namespace
}  // namespace switchback
