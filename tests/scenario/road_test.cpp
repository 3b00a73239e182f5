// Ramps, loops, holes, bumps and curbs.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "common/level/triangle_tree.h"
#include "tests/scenario/random_vehicle.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

// A strip through points of (x, z), whose triangles share no corners.
void add_strip(Mesh& mesh, const std::vector<Vec2>& profile, double width) {
  for (std::size_t i = 1; i < profile.size(); ++i) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Vec2 at : {profile[i - 1], profile[i]}) {
      for (const double side : {-0.5, 0.5}) mesh.vertices.push_back({at.x, side * width, at.y});
    }
    mesh.triangles.push_back({{first, first + 2, first + 3}});
    mesh.triangles.push_back({{first, first + 3, first + 1}});
  }
}

// It leaves the ground at the origin toward +x, and curves upward.
Level arc_level(double radius, double angle_deg, double step_deg, double width = 8) {
  std::vector<Vec2> profile;
  for (int i = 0; i * step_deg <= angle_deg; ++i) {
    const double angle = radians(i * step_deg);
    profile.push_back(Vec2{std::sin(angle), 1 - std::cos(angle)} * radius);
  }
  Level level = plane_level();
  add_strip(level.scenery, profile, width);
  return level;
}

// Two slabs, with a gap between them around the origin.
Level hole_level(double size, double depth) {
  Level level = plane_level();
  add_box(level.scenery, {{-200, -20, -1}, {-size / 2, 20, depth}});
  add_box(level.scenery, {{size / 2, -20, -1}, {200, 20, depth}});
  return level;
}

// Its face is at y = 2, and faces -y.
Level curb_level(double height) {
  Level level = plane_level();
  add_box(level.scenery, {{-200, 2, 0}, {200, 42, height}});
  return level;
}

double most_lost_in_a_tick(Rig& rig, const std::function<bool()>& done) {
  double most = 0;
  while (!done() && rig.time() < 6) {
    const double before = rig.speed();
    rig.step();
    most = std::max(most, before - rig.speed());
  }
  return most;
}

TEST(SmoothRamps, NoTickOnASmoothRampOrLoopTakesMuchSpeed) {
  struct Arc {
    double radius, angle_deg, step_deg, speed;
  };
  for (const auto& [radius, angle_deg, step_deg, speed] :
       {Arc{15, 40, 2.5, 35}, Arc{6, 180, 2.5, 22}, Arc{10, 180, 1, 30}, Arc{25, 180, 2, 45},
        Arc{50, 90, 0.5, 60}}) {
    const Level level = arc_level(radius, angle_deg, step_deg);
    for (int start = 0; start < 12; ++start) {
      Rig rig(example_vehicle("bmw-320i"), level, {{-6 - start * speed / 720, 0}, 0, speed});
      rig.world.apply(SetSlopeLimit{Rig::kId, false});
      const double top = radius * (1 - std::cos(radians(angle_deg)));
      // In a tight loop the nose and the tail drag, so it may not get over.
      const auto is_done = [&] {
        return rig.position().z > 0.8 * top || rig.body().velocity.z < -1;
      };
      EXPECT_LT(most_lost_in_a_tick(rig, is_done), 2) << radius << " m, from start " << start;
      EXPECT_GT(rig.position().z, 0.4 * top) << radius << " m, from start " << start;
    }
  }
}

TEST(SmoothRamps, NoTickOnABankTakesMuchSpeed) {
  for (const double radius : {6.0, 20.0, 50.0}) {
    const Level level = arc_level(radius, 60, 2, 800);
    for (const double heading_deg : {60.0, 75.0}) {
      Rig rig(example_vehicle("bmw-320i"), level, {{-5, -100}, radians(heading_deg), 40});
      const auto leaves = [&] { return rig.position().z > 0.4 * radius || rig.time() > 2; };
      EXPECT_LT(most_lost_in_a_tick(rig, leaves), 2) << radius << " m, at " << heading_deg;
    }
  }
}

struct Jolt {
  double rise = 0;  // m
  double kick = 0;  // m/s upward
};

Jolt cross_at(const Level& level, double start, double speed, int tick_rate) {
  Rig rig(load_vehicle("sedan"), level, {{start, 0}, 0, speed}, tick_rate);
  const double rest = rig.position().z;
  Jolt jolt;
  rig.run(1.5, {}, [&] {
    jolt = {std::max(jolt.rise, rig.position().z - rest),
            std::max(jolt.kick, rig.body().velocity.z)};
  });
  return jolt;
}

void expect_as_at_1000_hz(const Level& level, double speed) {
  const Jolt fine = cross_at(level, -6, speed, 1000);
  for (int start = 0; start < 12; ++start) {
    const Jolt coarse = cross_at(level, -6 - start * speed / 720, speed, 60);
    EXPECT_NEAR(coarse.rise, fine.rise, 0.05) << speed << " m/s, from start " << start;
    EXPECT_NEAR(coarse.kick, fine.kick, 0.5) << speed << " m/s, from start " << start;
  }
}

TEST(HolesAndBumps, AHoleJoltsACarAsItDoesAt1000Hz) {
  for (const double speed : {10.0, 28.0, 45.0}) {
    expect_as_at_1000_hz(hole_level(0.6, 0.1), speed);
    expect_as_at_1000_hz(hole_level(0.3, 0.2), speed);
    expect_as_at_1000_hz(hole_level(1.5, 0.06), speed);
  }
}

TEST(HolesAndBumps, ABumpJoltsACarAsItDoesAt1000Hz) {
  Level plank = plane_level();
  add_box(plank.scenery, {{0, -5, 0}, {0.15, 5, 0.06}});
  Level hump = plane_level();
  add_strip(hump.scenery, {{0, 0}, {0.2, 0.06}, {0.45, 0.08}, {0.7, 0.06}, {0.9, 0}}, 8);
  Level ridge = cell_level(801, 0.2);
  for (int row = 0; row < 801; ++row) ridge.terrain.heights[ridge.terrain.index(400, row)] = 0.07F;
  for (const double speed : {10.0, 28.0, 45.0}) {
    for (const Level* level : {&plank, &hump, &ridge}) expect_as_at_1000_hz(*level, speed);
  }
}

TEST(Curbs, ACarThatSlidesIntoACurbTripsOrLosesMostOfItsSpeed) {
  for (const double heading_deg : {0.0, 4.0, -10.0, 180.0}) {
    for (const double start : {0.0, -0.07, -0.13}) {
      Rig rig(load_vehicle("sedan"), curb_level(0.15), {{0, start}, radians(heading_deg)});
      rig.edit([](VehicleState& car) { car.body.velocity = {0, 12, 0}; });
      double least_up = 1;
      rig.run(0.3, {}, [&] { least_up = std::min(least_up, rig.up().z); });
      const bool is_slowed = rig.body().velocity.y < 6;
      rig.run(1, {}, [&] { least_up = std::min(least_up, rig.up().z); });
      EXPECT_TRUE(is_slowed || least_up < 0.5) << heading_deg << "°, from " << start;
    }
  }
}

TEST(Curbs, ACarMountsACurbSlowlyAtAnyAngle) {
  for (const double heading_deg : {3.0, 8.0, 15.0, 25.0, 40.0, 60.0, 90.0}) {
    const double heading = radians(heading_deg);
    Rig rig(load_vehicle("sedan"), curb_level(0.15),
            {{0, 0.8 - 2.5 * std::sin(heading)}, heading, 2});
    double fastest_up = 0;
    while (rig.position().y < 5 && rig.time() < 90) {
      rig.step(
          rig.cruise(2, clamp_abs(3 * (switchback::heading(rig.body().orientation) - heading), 1)));
      fastest_up = std::max(fastest_up, rig.body().velocity.z);
    }
    EXPECT_GT(rig.position().y, 5) << heading_deg;
    EXPECT_LT(fastest_up, 1) << heading_deg;
  }
}

// Under the body, which clears it, and over the hubs.
TEST(Tires, StopAtAWallThatTheBodyPassesOver) {
  VehicleParams car = reference_car();
  car.body.ground_clearance_m = 0.7;
  Level level = plane_level();
  add_box(level.scenery, {{5, -5, 0}, {6, 5, 0.55}});
  Rig rig(car, level, {{}, 0, 3});
  const double rest = rig.position().z;
  rig.run(4, {}, [&] { ASSERT_LT(rig.position().z, rest + 0.1); });
  EXPECT_LT(rig.position().x + wheeled(car).axles[0].x_m, 5);
}

TEST(Tires, ACarThatRollsBackOntoThemGainsNoEnergy) {
  for (const char* name : {"sedan", "offroader", "truck"}) {
    const VehicleParams car = load_vehicle(name);
    for (const double spin : {1.5, 2.5, 4.0}) {
      Rig rig(car);
      rig.hold(1, from_roll_pitch_yaw(kPi / 2, 0, 0));
      rig.run(3);
      rig.edit([&](VehicleState& own) { own.body.angular_velocity = kForward * -spin; });
      const auto head = [&] { return rig.energy() / (car.body.mass_kg * kGravity); };
      double lowest = head();
      double rise = 0;
      rig.run(4, {}, [&] {
        lowest = std::min(lowest, head());
        rise = std::max(rise, head() - lowest);
      });
      EXPECT_LT(rise, 0.02) << name << " at " << spin;
    }
  }
}

// In proportion to the vehicle.
Level random_road(Random& random, double size, double wheel_radius) {
  switch (random.below(4)) {
    case 0: {
      const double step_deg = random.between(0.5, 4);
      const double angle_deg = random.between(10, 45);
      return arc_level(size * random.between(2, 10), angle_deg, step_deg, 40);
    }
    case 1: {
      const double step_deg = random.between(0.5, 4);
      return arc_level(size * random.between(1.5, 6), 200, step_deg, 40);
    }
    case 2: {
      const double depth = wheel_radius * random.between(0.1, 0.6);
      return hole_level(wheel_radius * random.between(0.5, 6), depth);
    }
    default:
      Level level = plane_level();
      for (int i = 0; i < 3; ++i) {
        const Vec3 half{size * random.between(0.02, 1), 20,
                        wheel_radius * random.between(0.05, 0.4)};
        add_box(level.scenery, Box::around({3 * size * i, 0, 0}, half),
                from_roll_pitch_yaw(0, 0, random.between(-0.05, 0.05)));
      }
      return level;
  }
}

// The fastest that any corner of the chassis moves against a face within its reach.
double opposed_speed(const Rig& rig, const TriangleTree& tree) {
  const double radius = rig.world.spec({}).radius;
  const Vec3& velocity = rig.body().velocity;
  const double reach = radius + length(velocity) * rig.world.tick_seconds();
  double most = rig.position().z < reach ? std::max(0.0, -velocity.z) : 0;
  tree.for_each_in(Box{rig.position(), rig.position()}.grown(reach), [&](const Triangle& face) {
    const auto& [a, b, c] = face.corners;
    most = std::max(most, -dot(normalized(cross(b - a, c - a)), velocity));
  });
  return most + length(rig.body().angular_velocity) * radius;
}

// An impact that stops motion against a face also takes up to the grip times as much along it.
// Energy is given as the height that it would lift the vehicle by. The bound on its rise fits these
// seeds and is no law: past a hard stop, a vehicle gives back some of what the impact took.
TEST(RandomRoads, GiveNoEnergyAndStopNothingThatNoFaceOpposes) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    VehicleParams vehicle = random_vehicle(random, false);
    const double size = vehicle.body.size_m.x;
    wheeled(vehicle).tire.contact = WheelShape::kCylinder;  // a ray is lifted onto a step for free
    const Level level = random_road(random, size, wheeled(vehicle).tire.radius_m);
    const TriangleTree tree(level.scenery);
    const int tick_rate = std::array{30, 60, 60, 120}[random.below(4)];
    Rig rig(vehicle, level,
            {{-size * random.between(2.5, 3), 0},
             random.between(-0.3, 0.3),
             std::sqrt(size) * random.between(2, 20)},
            tick_rate);
    rig.world.apply(SetSlopeLimit{Rig::kId, false});
    const auto head = [&] { return rig.energy() / (vehicle.body.mass_kg * kGravity); };
    double lowest = head();
    double rise = 0;
    double unopposed = 0;
    while (rig.time() < 3) {
      const double most = 2 * opposed_speed(rig, tree) + 4 * kGravity * rig.world.tick_seconds();
      const double before = rig.speed();
      rig.step({.clutch = 1});
      unopposed = std::max(unopposed, before - rig.speed() - most);
      lowest = std::min(lowest, head());
      rise = std::max(rise, head() - lowest);
    }
    EXPECT_LT(rise, 0.02 * size) << "seed " << seed;
    EXPECT_LE(unopposed, 0) << "seed " << seed;
  }
}

}  // namespace
}  // namespace switchback
