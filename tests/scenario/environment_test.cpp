// Air, gravity and soft ground.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "tests/scenario/plain_car.h"

namespace switchback {
namespace {

double deceleration(Rig& rig) {
  rig.run(0.5);
  const double before = rig.speed();
  rig.run(0.5);
  return (before - rig.speed()) / 0.5;
}

TEST(Air, DownforceLoadsItsOwnAxle) {
  Rig rig(PlainCar{.rear = "downforce_area_m2 = 2"}.build(), plane_level(), {{}, 0, 40});
  rig.run(3);
  const double downforce = 1.225 / 2 * 2 * square(rig.speed());
  EXPECT_NEAR(rig.telemetry().wheels[3].load, PlainCar::kWheelLoad + downforce / 2, 30);
  EXPECT_NEAR(rig.telemetry().wheels[0].load, PlainCar::kWheelLoad, 30);
}

TEST(Air, DragGoesWithTheSpeedThroughTheWind) {
  for (const double wind : {-10, 0, 20}) {
    Rig rig(PlainCar{.body = "drag_area_m2 = 0.7"}.build(),
            plane_with(fmt::format("wind_mps = [{}, 0]", wind)), {{}, 0, 20});
    EXPECT_NEAR(deceleration(rig), 1.225 / 2 * 0.7 * square(20 - wind) / PlainCar::kMass, 0.015)
        << wind;
  }
}

TEST(Air, ASlipstreamSheltersOnlyTheCarBehindAndInLine) {
  const VehicleParams car = PlainCar{.body = "drag_area_m2 = 0.7\nslipstream = 0.4"}.build();
  const auto with_other_at = [&](Vec2 at) {
    Rig rig(car, plane_level(), {{}, 0, 40});
    rig.add(car, {at, 0, 40});
    return deceleration(rig);
  };
  const double alone = with_other_at({100, 0});
  EXPECT_NEAR(with_other_at({19, 0}) / alone, 1 - 0.4 / 2, 0.02);
  EXPECT_EQ(with_other_at({10, 3}), alone);
  EXPECT_EQ(with_other_at({-10, 0}), alone);
}

TEST(Gravity, OnTheMoonACarFallsAndBrakesByTheMoons) {
  Rig falling(PlainCar{}.build(), plane_with("gravity_mps2 = 1.62"), {{}, 0, 0, 20});
  falling.run(2);
  EXPECT_NEAR(falling.body().velocity.z, -3.24, 1e-6);
  Rig braking(PlainCar{}.build(), plane_with("gravity_mps2 = 1.62"), {{}, 0, 10});
  EXPECT_NEAR(braking.stop(), 100 / (2 * 0.85 * 1.62), 2);
}

// Bekker's rigid wheel, with a sinkage exponent of 1.
TEST(SoftGround, ATireSinksAndPaysForItsRut) {
  const double depth = std::pow(1.5 * PlainCar::kWheelLoad / (0.2 * 2e6 * std::sqrt(0.6)), 2.0 / 3);
  Rig rig(PlainCar{}.build(), plane_with("", "[surface.asphalt]\nsoil_modulus_pa_per_m = 2e6"),
          {{}, 0, 10});
  EXPECT_NEAR(deceleration(rig) / (0.2 * 2e6 * square(depth) / 2 * 4 / PlainCar::kMass), 1, 0.05);
  EXPECT_NEAR(rig.position().z, PlainCar::kHeight - depth, 3e-3);
}

TEST(SoftGround, ATrackSinksByItsPressure) {
  Rig rig(load_vehicle("tank"), plane_with("", "[surface.asphalt]\nsoil_modulus_pa_per_m = 2e6"));
  rig.run(2);
  EXPECT_NEAR(0.85 - rig.position().z, 11000 * kGravity / (2 * 0.42 * 3.2) / 2e6, 1e-3);
}

}  // namespace
}  // namespace switchback
