// The suspension's optional figures.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "tests/scenario/plain_car.h"

namespace switchback {
namespace {

const std::string kSoftTire = "vertical_rate_n_per_m = 200000\nvertical_damping_ns_per_m = 100";

double roll_per_g(const PlainCar& car) {
  const Rig rig = in_steady_turn(car.build(), 1);
  return std::asin(rig.body().frame().axes.left.z) / lateral_g(rig);
}

// For a stiffness at each wheel, and the height of the center of mass over the roll axis.
double expected_roll(double rate, double height = PlainCar::kHeight) {
  const double moment = PlainCar::kMass * kGravity * height;
  return moment / (rate * square(PlainCar::kTrack) - moment);
}

// Under a gravity other than the one that it was built for.
double sag_under(const PlainCar& car, double gravities) {
  Rig rig(car.build(), plane_with(fmt::format("gravity_mps2 = {}", gravities * kGravity)));
  rig.run(3);
  return PlainCar::kHeight - rig.position().z;
}

TEST(Suspension, ATireIsASpringInSeries) {
  const double rate = 1 / (1 / PlainCar::kSpring + 1 / 2e5);
  const PlainCar car{.tire = kSoftTire, .axles = "unsprung_mass_kg = 0"};
  EXPECT_NEAR(sag_under(car, 1), 0, 1e-3);
  EXPECT_NEAR(sag_under(car, 1.5), 0.5 * PlainCar::kWheelLoad / rate, 1e-3);
  EXPECT_NEAR(roll_per_g(car) / expected_roll(rate), 1, 0.03);
}

TEST(Suspension, AnUnsprungMassHopsOnItsTireAndSpring) {
  const PlainCar car{
      .tire = "vertical_rate_n_per_m = 200000",
      .axles = "unsprung_mass_kg = 40\nbump_damper_ns_per_m = 100\nrebound_damper_ns_per_m = 100"};
  Rig rig(car.build(), plane_level(), {}, 1000);
  rig.run(1);
  rig.edit([](VehicleState& state) {
    for (HubState& hub : state.hubs) hub.rate = 0.2F;
  });
  const auto until_rising = [&](bool rising) {
    return rig.run_until({}, 1, [&] { return (rig.state().hubs[0].rate > 0) == rising; });
  };
  until_rising(false);
  const double period = until_rising(true) + until_rising(false);
  EXPECT_NEAR(period / (2 * kPi * std::sqrt(40 / 230000.0)), 1, 0.05);
}

// The formula takes the roll center as fixed, where that of real links moves as the body rolls.
TEST(Suspension, AHighRollCenterAndNarrowSpringsChangeTheRoll) {
  EXPECT_NEAR(
      roll_per_g({.axles = "roll_center_height_m = 0.2"}) / expected_roll(PlainCar::kSpring, 0.3),
      1, 0.08);
  EXPECT_NEAR(roll_per_g({.axles = "solid_spring_track_m = 1.2"}) /
                  expected_roll(PlainCar::kSpring * square(0.8)),
              1, 0.05);
}

TEST(Suspension, AntiDiveAndAntiSquatCarryTheirShareOfTheTransfer) {
  const auto stroke = [](const std::string& keys, const Input& input, std::size_t wheel) {
    Rig rig(PlainCar{.axles = keys}.build(), plane_level(), {{}, 0, 20});
    const double rest = rig.telemetry().wheels[wheel].compression;
    rig.run(2, input);
    return rig.telemetry().wheels[wheel].compression - rest;
  };
  EXPECT_NEAR(stroke("anti_dive = 0.6", {.brake = 0.2F}, 0) / stroke("", {.brake = 0.2F}, 0), 0.4,
              0.05);
  EXPECT_NEAR(stroke("anti_squat = 0.6", {.throttle = 1}, 3) / stroke("", {.throttle = 1}, 3), 0.4,
              0.05);
}

TEST(Suspension, ProgressionAndBumpStopsStiffenASpring) {
  const auto stroke = [](double load) {
    return (std::sqrt(9e8 + 4 * 2e5 * load) - 3e4) / (2 * 2e5);
  };
  const double load = PlainCar::kWheelLoad;
  EXPECT_NEAR(sag_under({.axles = "spring_progression_n_per_m2 = 200000"}, 2),
              stroke(2 * load) - stroke(load), 2e-3);
  // It begins at 0.15 m of the travel's 0.3.
  EXPECT_NEAR(sag_under({.axles = "bump_stop_m = 0.15\nbump_stop_n_per_m = 90000"}, 2),
              (2 * load + 0.15 * 9e4) / 12e4 - load / 3e4, 2e-3);
}

TEST(Suspension, AStraightDamperCurveIsThePlainDamper) {
  const auto lowest = [](const std::string& keys) {
    Rig rig(PlainCar{.axles = keys}.build());
    rig.edit([](VehicleState& state) { state.body.velocity.z = -0.5; });
    double height = 1;
    rig.run(1, {}, [&] { height = std::min(height, rig.position().z); });
    return PlainCar::kHeight - height;
  };
  EXPECT_NEAR(lowest("damper_mps_n = [[-2, -5000], [2, 5000]]"), lowest(""), 2e-3);
  // With no force in bump, the spring takes all of the energy.
  EXPECT_NEAR(lowest("damper_mps_n = [[-2, -5000], [0, 0], [2, 0]]"),
              0.5 * std::sqrt(300 / PlainCar::kSpring), 2e-3);
}

TEST(Suspension, AFullModelLandsWithNoGainAndReplaysExactly) {
  const PlainCar car{
      .tire =
          kSoftTire + "\nrelaxation_length_m = 0.5\nmodel = 'magic-formula'\nmagic_formula = {}",
      .axles = "unsprung_mass_kg = 40\nroll_center_height_m = 0.1\nanti_dive = 0.3"};
  for (const int rate : {30, 60, 240}) {
    Rig rig(car.build(), plane_level(), {{}, 0, 15, 2}, rate);
    rig.run(0.8);
    const WorldState saved = rig.world.state();
    double highest = 0;
    rig.run(3, {.steer = 0.1F}, [&] { highest = std::max(highest, rig.position().z); });
    EXPECT_LT(highest, 1.5) << rate;
    const VehicleState end = rig.state();
    EXPECT_NEAR(end.body.position.z, PlainCar::kHeight, 0.05) << rate;
    rig.world.restore(saved);
    rig.run(3, {.steer = 0.1F});
    EXPECT_TRUE(rig.state() == end) << rate;
  }
}

TEST(Suspension, AHardStopOnARigidTireDoesNotBounce) {
  for (const int rate : {30, 60, 1000}) {
    for (const double drop : {3.0, 10.0}) {
      Rig rig(PlainCar{.axles = "roll_center_height_m = 0.05"}.build(), plane_level(),
              {{}, 0, 0, drop}, rate);
      double fastest = 0;
      rig.run(3, {}, [&] { fastest = std::max(fastest, rig.body().velocity.z); });
      // What the springs hold at their stops, over the sag of 0.1 m.
      EXPECT_LT(fastest, 0.2 * std::sqrt(PlainCar::kSpring / 300)) << rate << " Hz, " << drop;
    }
  }
}

TEST(Suspension, AntiDiveDoesNotLengthenAStop) {
  const auto distance = [](const std::string& keys) {
    PlainCar car{.axles = keys};
    car.power += "[drivetrain]\nabs = true";
    return Rig(car.build(), plane_level(0.8), {{}, 0, 28}).stop();
  };
  EXPECT_NEAR(distance("anti_dive = 1") / distance(""), 1, 0.02);
}

}  // namespace
}  // namespace switchback
