// Steady cornering.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

struct SteadyTurn {
  double sideslip_deg = 0;
  double roll_deg_per_g = 0;
};

// At 80 km/h and about 0.4 g.
SteadyTurn steady_turn(int tick_rate, double tire_width) {
  VehicleParams car = example_vehicle("bmw-320i");
  wheeled(car).tire.width_m = tire_width;
  wheeled(car).steering = {};
  Rig rig(car, plane_level(), {{}, 0, 80 / 3.6}, tick_rate);
  const double steer = 1.16 / wheeled(car).axles[0].max_steer_deg;
  while (rig.time() < 8) rig.step(rig.cruise(80 / 3.6, steer));
  const BodyState& body = rig.body();
  const double course = std::atan2(body.velocity.y, body.velocity.x);
  return {degrees(wrap_angle(course - heading(body.orientation))),
          degrees(std::asin(body.frame().axes.left.z)) /
              (rig.speed() * body.angular_velocity.z / kGravity)};
}

TEST(CorneringAndRoll, CorneringDependsNeitherOnTheTickRateNorOnTheTiresWidth) {
  const SteadyTurn fine = steady_turn(1000, 0.2);
  for (const auto& [rate, width] :
       {std::pair{30, 0.2}, {60, 0.2}, {240, 0.2}, {60, 0.1}, {60, 0.4}}) {
    const SteadyTurn turn = steady_turn(rate, width);
    EXPECT_NEAR(turn.sideslip_deg, fine.sideslip_deg, 0.03) << rate << " Hz, " << width << " m";
    EXPECT_NEAR(turn.roll_deg_per_g / fine.roll_deg_per_g, 1, 0.02)
        << rate << " Hz, " << width << " m";
  }
}

// The turn's moment m a h, and the weight's m g h φ, load each axle's (k / 2 + bar) track².
TEST(CorneringAndRoll, ACarRollsAsItsSpringsAndBarsAllow) {
  VehicleParams car = example_vehicle("bmw-320i");
  double stiffness = 0;
  for (const AxleParams& axle : wheeled(car).axles) {
    stiffness += (axle.spring_n_per_m / 2 + axle.anti_roll_n_per_m) * square(axle.track_m);
  }
  const double moment = car.body.mass_kg * kGravity * car.body.center_of_mass_height_m;
  EXPECT_NEAR(steady_turn(60, 0.2).roll_deg_per_g / degrees(moment / (stiffness - moment)), 1,
              0.03);
}

TEST(Motorcycle, AMotorcycleTurnsNoHarderThanItsTiresAllow) {
  VehicleParams bike = load_vehicle("motorcycle");
  bike.body.drag_area_m2 = 0;
  WheeledParams& own = std::get<MotorcycleParams>(bike.kind).base;
  for (AxleParams& axle : own.axles) axle.left = {};
  const TireParams& tire = own.tire;
  const double grip = std::max(tire.lateral.extremum_grip, tire.longitudinal.extremum_grip);
  for (const double friction : {0.1, 0.3}) {
    for (const int rate : {30, 60, 240}) {
      Rig rig(bike, plane_level(friction), {{}, 0, 20}, rate);
      for (int i = 0; i < 10 && rig.up().z > 0.7; ++i) {
        const Vec3 before = rig.body().velocity;
        rig.run(0.2, {.steer = 1});
        const Vec3 change = rig.body().velocity - before;
        const double sideways = std::abs(cross(normalized(before).xy(), change.xy()));
        EXPECT_LT(sideways, 1.05 * friction * grip * (0.2 * kGravity + change.z))
            << friction << " at " << rate << " Hz, " << rig.time() << " s";
      }
    }
  }
}

TEST(Tank, ATanksTurnChangesSmoothlyWithItsThrottle) {
  const auto yaw_rate = [](double throttle) {
    Rig rig(load_vehicle("tank"));
    rig.run(4, {.throttle = static_cast<float>(throttle), .steer = -1});
    return rig.body().angular_velocity.z;
  };
  const double pivot = yaw_rate(0);
  double last = pivot;
  for (int percent = 2; percent <= 100; percent += 2) {
    const double rate = yaw_rate(percent / 100.0);
    EXPECT_GT(rate, pivot / 2) << percent;
    EXPECT_NEAR(rate, last, pivot / 5) << percent;
    last = rate;
  }
}

}  // namespace
}  // namespace switchback
