// Drivers in one world, with no network between them.
#include "client/bots/driver.h"

#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "common/content/load.h"
#include "common/sim/spawning.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

struct Outing {
  double mean_speed = 0;
  int crashes = 0;  // between vehicles
  int respawns = 0;
  int steering_steps = 0;
};

class Field {
 public:
  explicit Field(Level level, const std::string& vehicle = "sedan")
      : world(std::make_shared<Level>(std::move(level))),
        model_(world.add_model(load_vehicle(vehicle))) {}

  VehicleState add(Behavior behavior, std::optional<Placement> placement = {}) {
    drivers_.emplace_back(behavior, drivers_.size());
    const auto id = static_cast<VehicleId>(drivers_.size());
    world.apply(Spawn{id, model_, placement ? *placement : find_spawn(world, model_)});
    return *world.find(id);
  }

  Outing run(Behavior behavior, int count, int seconds) {
    for (int i = 0; i < count; ++i) add(behavior);
    return run(seconds);
  }

  Outing run(int seconds) {
    Outing outing;
    const int ticks = seconds * world.tick_rate();
    for (int tick = 0; tick < ticks; ++tick) step(outing);
    outing.mean_speed /= ticks * static_cast<double>(drivers_.size());
    return outing;
  }

  World world;

 private:
  void step(Outing& outing) {
    std::vector<ShownVehicle> shown;
    for (const VehicleState& vehicle : world.state().vehicles) shown.push_back({vehicle, vehicle});
    for (std::size_t i = 0; i < drivers_.size(); ++i) {
      const VehicleState& vehicle = shown[i].state;
      const Input input = drivers_[i].drive(world, vehicle.id, shown);
      world.set_input(vehicle.id, input);
      outing.mean_speed += length(vehicle.body.velocity);
      outing.steering_steps += std::abs(input.steer - vehicle.controls.steer) > 0.1 ? 1 : 0;
    }
    world.step();
    for (const Event& event : world.events()) outing.crashes += event.other != kNoVehicle ? 1 : 0;
    outing.respawns += static_cast<int>(respawn_strays(world).size());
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
  const Outing outing = Field(valley()).run(Behavior::kCruise, 32, 60);
  EXPECT_GE(outing.mean_speed, 12);
  EXPECT_LE(outing.crashes, 4);
  EXPECT_EQ(outing.respawns, 0);
}

TEST(Driver, SwerversKeepPaceWithAnAbruptInputEverySecondOrTwo) {
  const Outing outing = Field(valley()).run(Behavior::kSwerve, 8, 60);
  EXPECT_GE(outing.mean_speed, 12);
  EXPECT_GE(outing.steering_steps, 8 * 30);
}

TEST(Driver, RammersKeepPaceAndEachHitsSomeone) {
  const Outing outing = Field(valley()).run(Behavior::kRam, 16, 60);
  EXPECT_GE(outing.mean_speed, 12);
  EXPECT_GE(outing.crashes, 32);
}

TEST(Driver, EveryShippedCarKeepsPace) {
  for (const std::string vehicle : {"offroader", "arcade", "truck"}) {
    EXPECT_GE(Field(valley(), vehicle).run(Behavior::kCruise, 4, 60).mean_speed, 12) << vehicle;
  }
}

TEST(Driver, WithNoRouteTheyRoamInsideTheLevel) {
  const Outing outing = Field(plain(400)).run(Behavior::kCruise, 8, 90);
  EXPECT_GE(outing.mean_speed, 12);
  EXPECT_EQ(outing.respawns, 0);
}

TEST(Driver, WithNoRouteRammersFindEachOther) {
  EXPECT_GE(Field(plain(2000)).run(Behavior::kRam, 8, 60).crashes, 8);
}

TEST(Driver, WithNoRouteTheyKeepOffTheMountains) {
  Level level = valley();
  level.routes.clear();
  const Outing outing = Field(level).run(Behavior::kCruise, 8, 90);
  EXPECT_GE(outing.mean_speed, 10);
  EXPECT_EQ(outing.respawns, 0);
}

TEST(Driver, TheyDriveRealTerrain) {
  const std::optional<std::string> level = shared_path("reference/real-terrain.toml");
  const std::optional<std::string> car = shared_path("reference/bmw-320i.toml");
  if (!level || !car) GTEST_SKIP() << "../shared is absent";
  EXPECT_GE(Field(load_level(*level), *car).run(Behavior::kCruise, 16, 60).mean_speed, 8);
}

TEST(Driver, AnOpenRouteIsDrivenThereAndBack) {
  Level level = plain(1000);
  level.routes = {{.name = "strip", .points = {{-100, 0}, {100, 0}}}};
  Field field(level);
  const VehicleId id = field.add(Behavior::kCruise, Placement{}).id;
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
  Field field(plain(1000));
  VehicleState car = field.add(Behavior::kCruise);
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
  Field field(level);
  const VehicleId id = field.add(Behavior::kCruise, Placement{}).id;
  EXPECT_EQ(field.run(20).respawns, 0);
  EXPECT_GT(length(field.world.find(id)->body.position), 40);
}

}  // namespace
}  // namespace switchback
