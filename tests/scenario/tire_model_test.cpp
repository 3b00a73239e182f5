// The tire's optional figures.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "common/core/error.h"
#include "common/vehicle/parts/tire.h"
#include "tests/scenario/plain_car.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

double understeer_deg_per_g(const VehicleParams& car) {
  const Rig rig = in_steady_turn(car, 0.25);
  return (0.25 - degrees(PlainCar::kWheelbase * rig.body().angular_velocity.z / rig.speed())) /
         lateral_g(rig);
}

double side_force(const Rig& rig, std::size_t wheel) {
  return rig.telemetry().wheels[wheel].across_impulse / rig.world.tick_seconds();
}

// A car that moves 0.1° to the left of where it points.
Rig drifting(const VehicleParams& car) {
  Rig rig(car, plane_level(), {{}, 0, 20});
  rig.edit([](VehicleState& state) { state.body.velocity.y = 20 * radians(0.1); });
  return rig;
}

TEST(Understeer, TheUndersteerGradientFollowsFromEachAxlesLoadOverItsStiffness) {
  for (const double share : {0.7, 0.5, 0.3}) {
    const PlainCar car{
        .tire = "nominal_load_n = 3000\nload_sensitivity = 0.3\nlateral.stiffness_n_per_deg = 1000",
        .front_share = share};
    const auto slip_per_g = [](double weight_share) {
      const double load = weight_share * PlainCar::kMass * kGravity / 2;
      return load / (1000 * load / 3000 / (1 + 0.3 * (load / 3000 - 1)));
    };
    EXPECT_NEAR(understeer_deg_per_g(car.build()), slip_per_g(share) - slip_per_g(1 - share), 0.2)
        << share;
  }
}

TEST(TireModel, AnAxlesTireKeepsEveryKeyThatItDoesNotGive) {
  const PlainCar car{.tire = "lateral.stiffness_n_per_deg = 1500\nwidth_m = 0.25",
                     .front = "tire.lateral.stiffness_n_per_deg = 900"};
  VehicleParams params = car.build();
  EXPECT_EQ(wheeled(params).axles[0].tire.value().width_m, 0.25);
  EXPECT_NEAR(understeer_deg_per_g(params), PlainCar::kWheelLoad * (1 / 900.0 - 1 / 1500.0), 0.1);
}

TEST(TireModel, SlipStiffnessSetsTheSlipUnderALightDrive) {
  Rig rig(PlainCar{.tire = "longitudinal.stiffness_n = 100000"}.build(), plane_level(),
          {{}, 0, 20});
  rig.run(1, {.throttle = 0.1F});
  const WheelTelemetry wheel = rig.telemetry().wheels[3];
  EXPECT_NEAR(wheel.along_impulse * 60 / wheel.slip_ratio, 1e5, 1e4);
}

TEST(TireModel, SideForceBuildsUpOverTheRelaxationLength) {
  // A body that can hardly move keeps the slip that it was given.
  VehicleParams car =
      PlainCar{.tire = "relaxation_length_m = 2\nlateral.stiffness_n_per_deg = 400"}.build();
  Rig rig = drifting(car);
  const VehicleState start = rig.state();
  for (int tick = 0; tick < 12; ++tick) {
    const double rolled = 20 * (tick + 0.5) / 60;
    EXPECT_NEAR(-side_force(rig, 0), 40 * (1 - std::exp(-rolled / 2)), 2) << tick;
    rig.step();
    rig.edit([&](VehicleState& state) { state.body = start.body; });
  }
}

TEST(TireModel, CamberPushesTowardTheLeanAndToeInward) {
  const auto left_front = [](const PlainCar& car) {
    Rig rig(car.build(), plane_level(), {{}, 0, 20});
    rig.run(1);
    EXPECT_NEAR(rig.position().y, 0, 1e-3);
    return side_force(rig, 0);
  };
  EXPECT_NEAR(left_front({.tire = "camber_stiffness_n_per_deg = 50", .axles = "camber_deg = -1"}),
              -50, 3);
  EXPECT_NEAR(left_front({.tire = "lateral.stiffness_n_per_deg = 1000", .axles = "toe_deg = 0.1"}),
              -100, 5);
}

TEST(TireModel, TheSteeringTorqueIsTheSideForceOnBothTrailsThroughTheRatio) {
  PlainCar car{.tire = "pneumatic_trail_m = 0.03", .front = "caster_trail_m = 0.02"};
  car.power += "[steering]\nratio = 15\npower_assist = 0.5";
  const Rig rig = in_steady_turn(car.build(), 0.2);
  const double expected = (side_force(rig, 0) + side_force(rig, 1)) * 0.05 / 15 / 2;
  EXPECT_GT(expected, 0.3);
  EXPECT_NEAR(rig.telemetry().steering_torque / expected, 1, 0.03);
}

// The sign of the peak cancels, and some files give it as negative.
TEST(MagicFormula, GivesPacejkasCurve) {
  TireParams params{.radius_m = 0.3, .model = TireModel::kMagicFormula};
  for (const double peak : {0.9, -0.9}) {
    params.magic_formula = {.pcy1 = 1.4, .pdy1 = peak, .pey1 = -0.5, .pky1 = -18};
    const Tire tire = build_tire(params, 3000, true, {1, 1});
    for (const double slip : {0.01, 0.05, 0.15, 0.5}) {
      const double bx = 18 / (1.4 * peak) * slip;
      const Grip grip = grip_for(tire, {0, slip * 10}, 10, {1, 1});
      EXPECT_NEAR(std::min(grip.stiffness.y * slip * 10, grip.limit.y),
                  peak * std::sin(1.4 * std::atan(bx + 0.5 * (bx - std::atan(bx)))), 1e-4)
          << slip;
    }
  }
}

TEST(MagicFormula, ATirFileIsReadAndTheVehiclesOwnKeysWin) {
  const TemporaryDirectory folder;
  const std::string tir =
      "[UNITS]\r\nFORCE = 'newton'\r\nANGLE = 'radians'\r\n! PDY1 = 9\r\n[VERTICAL]\r\nFNOMIN = "
      "4.85e+003 $load\r\nPDY1\t= +0.95\r\nPKY1 = -14.9\r\nPKY2=2.1\r\n";
  const PlainCar car{
      .tire = "model = 'magic-formula'\nmagic_formula = { file = 'a.tir', pky2 = 1.5 }",
      .rear = "tire.magic_formula.lky = 1.2"};
  const auto build = [&](const std::string& text) {
    folder.write("a.tir", text);
    return car.build(folder.path("car.toml"));
  };
  VehicleParams params = build(tir);
  const MagicFormulaParams rear = wheeled(params).axles[1].tire.value().magic_formula.value();
  EXPECT_THAT((std::array{rear.fnomin.value(), rear.pdy1, rear.pky1, rear.pky2, rear.lky}),
              testing::ElementsAre(4850, 0.95, -14.9, 1.5, 1.2));
  EXPECT_EQ(rear.file, "");

  using testing::HasSubstr;
  const auto refusal = [&](const std::string& text) -> std::string {
    try {
      build(text);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_THAT(refusal(tir + "FORCE = 'kilo_newton'"), HasSubstr("a.tir:10: force: the units"));
  EXPECT_THAT(refusal(tir + "PCY1 = secret"),
              testing::AllOf(HasSubstr("a.tir:10: pcy1"), testing::Not(HasSubstr("secret"))));
  EXPECT_THAT(refusal(tir + "PDY1 = $grip"), HasSubstr("has no pdy1"));
  EXPECT_THAT(refusal("a password"), HasSubstr("has no fnomin"));
}

}  // namespace
}  // namespace switchback
