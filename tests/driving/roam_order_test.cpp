// Drivers in one world, with no network between them.
#include "common/ai/driver.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "common/sim/spawn_search.h"
#include "common/vehicle/vehicle_params.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

struct DrivingScenario {
  double mean_speed = 0;
  int crashes = 0;  // between vehicles
  int respawns = 0;
  int steering_steps = 0;
  // Over all vehicles and ticks, in meters: of the water beneath, and of the body above the ground.
  double min_depth = 1e9;
  double max_depth = 0;
  double min_height = 1e9;
};

class RoamingFleet {
 public:
  explicit RoamingFleet(Level level, const std::string& vehicle = "sedan")
      : world(std::make_shared<Level>(std::move(level))),
        model_(world.add_model(load_vehicle(vehicle))) {}

  // For the vehicles that are added from now on.
  void choose(const std::string& vehicle) { model_ = world.add_model(load_vehicle(vehicle)); }

  // Call it after the last `add`.
  void park() {
    for (const ParkedVehicle& one : world.level().parked) {
      choose(one.vehicle);
      const auto id = static_cast<VehicleId>(world.state().vehicles.size() + 1);
      world.apply(Spawn{id, model_, {one.at, radians(one.heading_deg), 0, one.lift}});
    }
  }

  VehicleState add(RoamBehavior behavior, std::optional<Placement> placement = {}) {
    drivers_.emplace_back(behavior, drivers_.size());
    const auto id = static_cast<VehicleId>(drivers_.size());
    world.apply(Spawn{id, model_, placement ? *placement : find_spawn(world, model_)});
    return *world.find(id);
  }

  DrivingScenario run(RoamBehavior behavior, int count, int seconds) {
    for (int i = 0; i < count; ++i) add(behavior);
    return run(seconds);
  }

  DrivingScenario run(int seconds) {
    DrivingScenario scenario;
    const int ticks = seconds * world.tick_rate();
    for (int tick = 0; tick < ticks; ++tick) step(scenario);
    scenario.mean_speed /= ticks * static_cast<double>(drivers_.size());
    return scenario;
  }

  World world;

 private:
  void step(DrivingScenario& scenario) {
    for (std::size_t i = 0; i < drivers_.size(); ++i) {
      const VehicleState& vehicle = world.state().vehicles[i];
      const Input input = drivers_[i].drive(world, vehicle.id);
      world.set_input(vehicle.id, input);
      const Vec3& place = vehicle.body.position;
      const double ground = world.level().terrain.height_at(place.xy());
      const double depth = world.level().water_height_at(place.xy()).value_or(ground) - ground;
      scenario.min_depth = std::min(scenario.min_depth, depth);
      scenario.max_depth = std::max(scenario.max_depth, depth);
      scenario.min_height = std::min(scenario.min_height, place.z - ground);
      scenario.mean_speed += length(vehicle.body.velocity);
      scenario.steering_steps += std::abs(input.steer - vehicle.controls.steer) > 0.1 ? 1 : 0;
    }
    world.step();
    for (const Event& event : world.events()) scenario.crashes += event.other != kNoVehicle ? 1 : 0;
    scenario.respawns += static_cast<int>(respawn_fallen_and_reset(world).size());
  }

  ModelId model_;
  std::vector<Driver> drivers_;
};

const Level& valley() {
  static const Level kValley = load_level("valley");
  return kValley;
}

Level plain(double size) { return {.surfaces = {{}}, .terrain = plane_grid({size, size})}; }

TEST(Driver, CruisersKeepPaceAndHardlyEverTouch) {
  const DrivingScenario scenario = RoamingFleet(valley()).run(RoamBehavior::kCruise, 32, 60);
  EXPECT_GE(scenario.mean_speed, 12);
  EXPECT_LE(scenario.crashes, 4);
  EXPECT_EQ(scenario.respawns, 0);
}

TEST(Driver, SwerversKeepPaceWithAnAbruptInputEverySecondOrTwo) {
  const DrivingScenario scenario = RoamingFleet(valley()).run(RoamBehavior::kSwerve, 8, 60);
  EXPECT_GE(scenario.mean_speed, 12);
  EXPECT_GE(scenario.steering_steps, 8 * 30);
}

TEST(Driver, RammersKeepPaceAndEachHitsSomeone) {
  const DrivingScenario scenario = RoamingFleet(valley()).run(RoamBehavior::kRam, 16, 60);
  EXPECT_GE(scenario.mean_speed, 12);
  EXPECT_GE(scenario.crashes, 32);
}

TEST(Driver, EveryShippedCarKeepsPace) {
  for (const std::string vehicle : {"offroader", "arcade", "truck"}) {
    EXPECT_GE(RoamingFleet(valley(), vehicle).run(RoamBehavior::kCruise, 4, 60).mean_speed, 12)
        << vehicle;
  }
}

DrivingScenario tour(const std::string& vehicle, int count, double min_speed) {
  const DrivingScenario scenario =
      RoamingFleet(valley(), vehicle).run(RoamBehavior::kCruise, count, 90);
  EXPECT_GE(scenario.mean_speed, min_speed) << vehicle;
  EXPECT_EQ(scenario.respawns, 0) << vehicle;
  return scenario;
}

TEST(Driver, TanksAndMotorcyclesLapOnDryLand) {
  EXPECT_LE(tour("tank", 3, 10).max_depth, 0);
  EXPECT_LE(tour("motorcycle", 4, 12).max_depth, 0);
}

TEST(Driver, HovercraftCrossLandAndDeepWater) {
  const DrivingScenario scenario = tour("hovercraft", 4, 10);
  EXPECT_LT(scenario.min_depth, -1);
  EXPECT_GT(scenario.max_depth, 2);
}

TEST(Driver, BoatsStayOnDeepWater) {
  EXPECT_GT(tour("boat", 4, 6).min_depth, 0.8);
  EXPECT_GT(tour("barge", 3, 2.5).min_depth, 0.8);
}

TEST(Driver, HelicoptersTakeOffAndCruiseClearOfTheGround) {
  RoamingFleet field(valley(), "helicopter");
  EXPECT_EQ(field.run(RoamBehavior::kCruise, 4, 15).respawns, 0);
  const DrivingScenario scenario = field.run(120);
  EXPECT_GE(scenario.mean_speed, 10);
  EXPECT_GT(scenario.min_height, 10);
  EXPECT_EQ(scenario.respawns, 0);
}

TEST(Driver, ATurretTracksACarThatPasses) {
  RoamingFleet field(valley(), "turret");
  const VehicleId turret = field.add(RoamBehavior::kCruise).id;
  field.choose("sedan");
  const VehicleId car = field.add(RoamBehavior::kCruise).id;
  for (int look = 0; look < 4; ++look) {
    EXPECT_EQ(field.run(8).respawns, 0);
    const VehicleState& gun = *field.world.find(turret);
    const Vec3 sight = gun.body.frame().to_local(field.world.find(car)->body.position);
    EXPECT_NEAR(gun.turret.yaw, std::atan2(-sight.y, sight.x), radians(1));
  }
}

TEST(Driver, EveryVehicleWithASeatGetsAboutInMixedTrafficAndParkedOnesRest) {
  RoamingFleet field(valley());
  for (const std::string& vehicle : shipped_vehicles()) {
    if (seats_of(load_vehicle(vehicle)).empty()) continue;
    field.choose(vehicle);
    field.add(RoamBehavior::kCruise);
  }
  const std::size_t driven = field.world.state().vehicles.size();
  field.park();
  const WorldState start = field.world.state();
  field.run(60);
  for (std::size_t i = 0; i < start.vehicles.size(); ++i) {
    const VehicleState& before = start.vehicles[i];
    const VehicleSpec& spec = field.world.spec(before.model);
    const double moved = length(field.world.find(before.id)->body.position - before.body.position);
    const std::string& name = field.world.params(before.model).name;
    EXPECT_EQ(field.world.find(before.id)->respawns, 0) << name;
    if (i < driven && !spec.anchored) {
      EXPECT_GT(moved, 20) << name;
    } else {
      EXPECT_LT(moved, spec.domain == MovementDomain::kWater ? 5 : 0.1) << name;
    }
  }
}

TEST(Driver, WithNoRouteTheyRoamInsideTheLevel) {
  const DrivingScenario scenario = RoamingFleet(plain(400)).run(RoamBehavior::kCruise, 8, 90);
  EXPECT_GE(scenario.mean_speed, 12);
  EXPECT_EQ(scenario.respawns, 0);
}

TEST(Driver, WithNoRouteRammersFindEachOther) {
  EXPECT_GE(RoamingFleet(plain(2000)).run(RoamBehavior::kRam, 8, 60).crashes, 8);
}

TEST(Driver, WithNoRouteTheyKeepOffTheMountains) {
  Level level = valley();
  level.routes.clear();
  const DrivingScenario scenario = RoamingFleet(level).run(RoamBehavior::kCruise, 8, 90);
  EXPECT_GE(scenario.mean_speed, 10);
  EXPECT_LT(scenario.max_depth, 0.5);
  EXPECT_EQ(scenario.respawns, 0);
}

TEST(Driver, TheyDriveRealTerrain) {
  const std::optional<std::string> level = shared_path("reference/real-terrain.toml");
  const std::optional<std::string> car = shared_path("reference/bmw-320i.toml");
  if (!level || !car) GTEST_SKIP() << "../shared is absent";
  EXPECT_GE(RoamingFleet(load_level(*level), *car).run(RoamBehavior::kCruise, 16, 60).mean_speed,
            8);
}

TEST(Driver, AnOpenRouteIsDrivenThereAndBack) {
  Level level = plain(1000);
  level.routes = {{.name = "strip", .points = {{-100, 0}, {100, 0}}}};
  RoamingFleet field(level);
  const VehicleId id = field.add(RoamBehavior::kCruise, Placement{}).id;
  int crossings = 0;
  for (int second = 0; second < 90; ++second) {
    const double before = field.world.find(id)->body.position.x;
    field.run(1);
    const Vec3 now = field.world.find(id)->body.position;
    crossings += before * now.x < 0 ? 1 : 0;
    ASSERT_LT(length(now), 125);
  }
  EXPECT_GE(crossings, 3);
}

TEST(Driver, AnOverturnedCarDrivesOn) {
  RoamingFleet field(plain(1000));
  VehicleState car = field.add(RoamBehavior::kCruise);
  car.body.orientation = from_roll_pitch_yaw(kPi, 0, 0);
  car.body.position.z += 1;
  field.world.put(car);
  field.run(25);
  EXPECT_GT(field.world.find(car.id)->body.forward_speed(), 5);
}

TEST(Driver, ACarWithItsNoseOnAWallBacksOut) {
  Level level = plain(1000);
  level.scenery = {{{2.6, -30, -1}, {2.6, 30, -1}, {2.6, 0, 30}},
                   {{.corners = {0, 2, 1}}, {.corners = {0, 1, 2}}}};
  level.routes = {{"loop", {{-20, 0}, {-20, 200}, {-200, 200}, {-200, 0}}, true}};
  RoamingFleet field(level);
  const VehicleId id = field.add(RoamBehavior::kCruise, Placement{}).id;
  EXPECT_EQ(field.run(20).respawns, 0);
  EXPECT_GT(length(field.world.find(id)->body.position), 40);
}

}  // namespace
}  // namespace switchback
