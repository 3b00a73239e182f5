// Placing vehicles where there is more than one floor.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "common/sim/spawn_search.h"
#include "tests/scenario/plain_car.h"

namespace switchback {
namespace {

// A roof 5 m up, over the 60 m around the origin.
const std::string kRoof =
    "[[solid]]\nshape = 'box'\nsize_m = [60, 60, 0.5]\nat_m = [0, 0]\nlift_m = 5\n";
const std::string kRouteUnder = "[[route]]\nname = 'under'\npoints_m = [[-200, 0], [200, 0]]\n";
// Up a ramp from the south.
const std::string kRouteOver =
    "[[solid]]\nshape = 'ramp'\nsize_m = [60, 10, 5.5]\nat_m = [0, -60]\nheading_deg = 90\n"
    "[[route]]\nname = 'over'\npoints_m = [[0, -200], [0, 25]]\n";

double floor_under(const Rig& rig) { return rig.position().z - PlainCar::kHeight; }

double floor_for(const std::string& tables, const Placement& placement) {
  return floor_under(Rig(PlainCar{}.build(), plane_with("", tables), placement));
}

TEST(Floors, AHeightPicksTheNearestFloorAtOrBelowIt) {
  for (const auto& [z, floor] :
       {std::pair{-3.0, 0.0}, {0, 0}, {4.9, 0}, {5.2, 5.5}, {5.5, 5.5}, {50, 5.5}}) {
    EXPECT_NEAR(floor_for(kRoof, {under({0, 0, z})}), floor, 0.01) << z;
  }
  EXPECT_NEAR(floor_for(kRoof, {}), 5.5, 0.01);
}

TEST(Floors, WithNoHeightAPlaceIsOnTheFloorThatItsRouteRunsOn) {
  const std::string crossing = kRoof + kRouteUnder + kRouteOver;
  EXPECT_NEAR(floor_for(crossing, {{0, 1}, 0}), 0, 0.01);
  EXPECT_NEAR(floor_for(crossing, {{0, 1}, kPi / 2}), 5.5, 0.01);
  EXPECT_NEAR(floor_for(crossing, {{20, 20}, 0}), 5.5, 0.01);
}

TEST(Floors, AResetKeepsItsFloor) {
  for (const double floor : {0.0, 5.5}) {
    Rig rig(PlainCar{}.build(), plane_with("", kRoof + kRouteUnder), {under({0, 0, floor})});
    rig.step({.reset = 1});
    ASSERT_EQ(respawn_fallen_and_reset(rig.world).size(), 1);
    EXPECT_NEAR(floor_under(rig), floor, 0.01);
  }
}

TEST(Floors, AResetStaysInANarrowTunnelAndOnANarrowBridge) {
  for (const char* name : {"sedan", "truck"}) {
    const VehicleParams car = load_vehicle(name);
    for (const double width : {5.0, 8.0, 26.0}) {
      const std::string deck = fmt::format(
          "[[solid]]\nshape = 'box'\nsize_m = [200, {}, 0.5]\nat_m = [0, 0]\nlift_m = 5\n", width);
      std::string walls;
      for (const double side : {-1, 1}) {
        walls += fmt::format("[[solid]]\nshape = 'box'\nsize_m = [200, 1, 5]\nat_m = [0, {}]\n",
                             side * (width + 1) / 2);
      }
      for (const double floor : {0.0, 5.5}) {
        Rig rig(car, plane_with("", floor == 0 ? deck + walls : deck),
                {under({0, width / 2 - 1.25, floor})});
        rig.step({.reset = 1});
        ASSERT_EQ(respawn_fallen_and_reset(rig.world).size(), 1);
        rig.run(1);
        EXPECT_NEAR(rig.position().z, floor + car.body.center_of_mass_height_m, 0.02)
            << name << width;
        EXPECT_LT(std::abs(rig.position().y), width / 2) << name << width;
      }
    }
  }
}

TEST(Floors, ASpawnPointTakesAHeightAndACrowdStaysOnItsFloor) {
  World world(std::make_shared<const Level>(plane_with("", kRoof + "[[spawn]]\nat_m = [0, 0, 1]")));
  const ModelId model = world.add_model(PlainCar{}.build());
  for (int id = 1; id <= 5; ++id)
    world.apply(Spawn{static_cast<VehicleId>(id), model, find_spawn(world, model)});
  for (const VehicleState& each : world.state().vehicles)
    EXPECT_NEAR(each.body.position.z, PlainCar::kHeight, 0.01);
}

}  // namespace
}  // namespace switchback
