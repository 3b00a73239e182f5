// Trailers, ropes and loose bodies.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "tests/support/process/files.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

constexpr double kTugMass = 1093.3;
constexpr double kHitchBehind = 2.4;

VehicleParams tug() {
  VehicleParams car = reference_car();
  car.towing.hitch_m = Vec3{-kHitchBehind, 0, 0.45};
  return car;
}

// With its axle 4 m behind the coupler, and 8 cm behind its center of mass.
VehicleParams trailer_of(double mass) {
  VehicleParams trailer = load_vehicle("trailer");
  auto& own = std::get<TrailerParams>(trailer.kind);
  const double scale = mass / trailer.body.mass_kg;
  trailer.body.mass_kg = mass;
  trailer.towing.coupler_m = Vec3{3.92, 0, 0.45};
  own.tire.inertia_kgm2 *= scale;
  AxleParams& axle = own.axles[0];
  axle.x_m = -0.08;
  for (double* key : {&axle.spring_n_per_m, &axle.damper_ns_per_m, &axle.brake_nm}) *key *= scale;
  return trailer;
}

Vec3 end_of(const Rig& rig, VehicleId id, std::optional<Vec3> VehicleSpec::* end) {
  return rig.body(id).frame().to_world(*(rig.world.spec(rig.state(id).model).*end));
}

double hitch_gap(const Rig& rig, VehicleId towed) {
  return distance(end_of(rig, towed, &VehicleSpec::coupler),
                  end_of(rig, rig.state(towed).tow.tug, &VehicleSpec::hitch));
}

// Puts a trailer behind a vehicle that faces +x.
VehicleId park_behind(Rig& rig, VehicleId front, const VehicleParams& trailer, double gap = 0) {
  const Vec3 hitch = end_of(rig, front, &VehicleSpec::hitch);
  return rig.add(trailer,
                 {{hitch.x - trailer.towing.coupler_m->x - gap, hitch.y}, 0, rig.speed(front)});
}

VehicleId hitch_behind(Rig& rig, VehicleId front, const VehicleParams& trailer) {
  const VehicleId id = park_behind(rig, front, trailer);
  rig.world.apply(Tow{id, {front}});
  return id;
}

TEST(Trailer, AHitchHoldsThroughAHardStopAndAJackknife) {
  for (const double ratio : {0.1, 1.0, 10.0}) {
    Rig rig(tug(), plane_level(), {.speed = 20});
    const VehicleId trailer = hitch_behind(rig, Rig::kId, trailer_of(ratio * kTugMass));
    const auto check = [&] {
      ASSERT_LT(hitch_gap(rig, trailer), 0.01) << ratio;
      ASSERT_LT(rig.speed(trailer), 26) << ratio;
    };
    rig.run(1, {}, check);
    rig.run(6, {.brake = 1}, check);
    EXPECT_LT(rig.speed(trailer), 0.01) << ratio;
    rig.run(8, {.throttle = 0.7F}, check);
    EXPECT_GT(rig.speed(trailer), 1) << ratio;
    rig.run(2, {.steer = 1, .handbrake = true}, check);
    double folded = 0;
    rig.run(12, {.throttle = -0.6F, .steer = 1}, [&] {
      check();
      folded =
          std::max(folded, angle_between(rig.body().orientation, rig.body(trailer).orientation));
    });
    EXPECT_GT(folded, radians(80)) << ratio;
  }
}

TEST(Trailer, ATrailerCutsInsideByGeometry) {
  const double rear_radius = std::sqrt(100 - square(kHitchBehind - 1.423));
  const double steer = -std::atan(2.579 / rear_radius) / radians(35);
  for (const double ratio : {0.1, 1.0, 10.0}) {
    Rig rig(tug());
    const VehicleId trailer = hitch_behind(rig, Rig::kId, trailer_of(ratio * kTugMass));
    const auto radius = [&](VehicleId id, const Vec3& point) {
      return length(rig.body(id).velocity_at(point)) / rig.body(id).angular_velocity.z;
    };
    // The driver holds the hitch on its circle, against the understeer that a heavy load brings.
    double trim = 0;
    while (rig.time() < 40) {
      rig.step(rig.cruise(1.5, steer + trim));
      if (rig.time() > 15)
        trim += 0.0005 * (10 - radius(Rig::kId, end_of(rig, Rig::kId, &VehicleSpec::hitch)));
    }
    EXPECT_NEAR(radius(Rig::kId, end_of(rig, Rig::kId, &VehicleSpec::hitch)), 10, 0.15) << ratio;
    EXPECT_NEAR(radius(trailer, rig.body(trailer).frame().to_world({-0.08, 0, 0})), 9.17, 0.18)
        << ratio;
  }
}

TEST(Towing, OnePressHitchesEachTrailerInReachAndThenDropsTheLast) {
  const VehicleParams trailer = load_vehicle("trailer");
  Level level = plane_level();
  level.sleep = true;
  Rig rig(load_vehicle("sedan"), level);
  const VehicleId first = park_behind(rig, Rig::kId, trailer, 0.8);
  const VehicleId second = park_behind(rig, first, trailer, 0.3);
  rig.run(3);
  EXPECT_TRUE(rig.state(first).asleep);
  EXPECT_GT(rotate(rig.body(first).orientation, kUp).z, 0.9999) << "it stands on its leg";

  rig.run(1, {.hitch = 1});
  rig.run(1, {.hitch = 2});
  EXPECT_EQ(rig.state(second).tow.tug, first);
  rig.run(6, {.throttle = 0.5F, .hitch = 2});
  EXPECT_LT(hitch_gap(rig, first) + hitch_gap(rig, second), 0.001);
  EXPECT_GT(rig.speed(second), 5);
  rig.run(4, {.throttle = 0.5F, .hitch = 3});
  EXPECT_EQ(rig.state(second).tow.tug, kNoVehicle);
  EXPECT_LT(rig.speed(second), 0.1) << "it brakes by itself";
  EXPECT_GT(rig.speed(first), 5);
  rig.world.apply(Despawn{Rig::kId});
  EXPECT_EQ(rig.state(first).tow.tug, kNoVehicle);
}

TEST(Towing, TwoChainsAreJoinedOnlyIfTheWholeHasAtMostEightLinks) {
  const VehicleParams trailer = load_vehicle("trailer");
  for (const int count : {8, 9}) {
    Rig rig(load_vehicle("sedan"));
    const VehicleId first = park_behind(rig, Rig::kId, trailer);
    VehicleId last = first;
    for (int i = 1; i < count; ++i) last = hitch_behind(rig, last, trailer);
    rig.step({.hitch = 1});
    EXPECT_EQ(rig.state(first).tow.tug, count == 8 ? Rig::kId : kNoVehicle);
  }
}

TEST(Towing, ARopePullsButNeverPushes) {
  Rig rig(load_vehicle("offroader"));
  const VehicleId car = rig.add(reference_car(), {{-8, 0}});
  const auto span = [&] {
    return distance(rig.body().frame().to_world(rig.world.spec({}).rear_eye()),
                    rig.body(car).frame().to_world(rig.world.spec(ModelId{1}).front_eye()));
  };
  rig.run(0.5, {.throttle = 0.3F, .rope = 1});
  EXPECT_LT(rig.speed(car), 1e-6) << "slack";
  rig.run(6, {.throttle = 0.3F, .rope = 1}, [&] { ASSERT_LT(span(), 6.01); });
  EXPECT_NEAR(rig.speed(car), rig.speed(), 0.3);
  EXPECT_GT(rig.speed(car), 3);
  rig.run(3, {.throttle = 1, .rope = 2});
  EXPECT_GT(span(), 10);
}

// Ten tonnes behind a dolly of 15 kg. Without the shift, the two sides of a hitch move apart.
TEST(Towing, ShiftingMassSteadiesAChainOfVeryUnequalMasses) {
  VehicleParams truck = load_vehicle("truck");
  truck.towing.hitch_m->z = 0.45;
  const auto mismatch = [&](double mass_shift) {
    VehicleParams dolly = trailer_of(15);
    dolly.towing.mass_shift = mass_shift;
    Rig rig(truck);
    const VehicleId load = hitch_behind(rig, hitch_behind(rig, Rig::kId, dolly), trailer_of(10000));
    double worst = 0;
    rig.run(4, {.throttle = 1}, [&] {
      const Vec3 hitch = end_of(rig, load, &VehicleSpec::coupler);
      worst = std::max(worst, distance(rig.body(load).velocity_at(hitch),
                                       rig.body(rig.state(load).tow.tug).velocity_at(hitch)));
    });
    return std::pair{worst, rig.speed(load)};
  };
  EXPECT_LT(mismatch(0.25).first, 0.02);
  EXPECT_GT(mismatch(0).first, 10 * mismatch(0.25).first);

  Rig direct(truck);
  hitch_behind(direct, Rig::kId, trailer_of(10015));
  direct.run(4, {.throttle = 1});
  EXPECT_NEAR(mismatch(0.25).second, direct.speed(), 0.02 * direct.speed()) << "the same total";
}

TEST(Towing, ALoopOrAMissingTugFromOutsideIsIgnored) {
  Rig rig(load_vehicle("sedan"));
  const VehicleId other = rig.add(load_vehicle("sedan"), {{30, 0}});
  for (const VehicleId tug_id : {Rig::kId, other, VehicleId{99}}) {
    rig.edit([&](VehicleState& vehicle) { vehicle.tow = {tug_id, TowLink::kRope}; });
    rig.edit([](VehicleState& vehicle) { vehicle.tow = {Rig::kId, TowLink::kHitch}; }, other);
    if (tug_id == other)
      rig.edit([](VehicleState& vehicle) { vehicle.tow.link = TowLink::kRope; }, other);
    rig.run(1);
    EXPECT_LT(length(rig.position().xy()), 0.001);
  }
}

TEST(LooseBodies, ThreeStackedCratesRest) {
  const VehicleParams crate = load_vehicle("crate");
  for (const Level& level : {plane_level(), cell_level(33, 0.5)}) {
    Rig rig(crate, level);
    rig.add(crate, {{0.05, -0.03}, 0.3, 0, 0.92});
    const VehicleId top = rig.add(crate, {{-0.04, 0.06}, 1, 0, 1.85});
    rig.run(3);
    const Vec3 start = rig.position(top);
    double fastest = 0;
    rig.run(30, {}, [&] {
      for (const VehicleState& each : rig.world.state().vehicles) {
        fastest = std::max(fastest, length(each.body.velocity));
      }
    });
    EXPECT_LT(fastest, 0.001);
    EXPECT_LT(distance(rig.position(top), start), 0.005);
    EXPECT_NEAR(start.z, 2.25, 0.01);
  }
}

TEST(LooseBodies, AStackSleepsAndFallsWhenItsFootGoes) {
  Level level = plane_level();
  level.sleep = true;
  Rig rig(load_vehicle("crate"), level, {.lift = 1.8});
  const VehicleId foot = rig.add(load_vehicle("barrel"), {});
  rig.add(load_vehicle("crate"), {.lift = 0.9});
  rig.run(4);
  EXPECT_TRUE(std::ranges::all_of(rig.world.state().vehicles, &VehicleState::asleep));
  rig.world.apply(Despawn{foot});
  rig.run(3);
  EXPECT_NEAR(rig.position().z, 1.35, 0.02);
}

TEST(LooseBodies, ACarPushesThemAndNothingIsShotAway) {
  for (const char* name : {"crate", "barrel", "cone"}) {
    for (const double side : {0.0, 0.75}) {
      for (const char* car : {"sedan", "offroader"}) {
        Rig rig(load_vehicle(car), plane_level(), {{-5, 0}, 0, 5});
        const VehicleId loose = rig.add(load_vehicle(name), {{0, side}});
        rig.run(3, {.throttle = 0.2F},
                [&] { ASSERT_LT(rig.speed(loose), 14) << name << side << car; });
        EXPECT_GT(rig.position(loose).x, 0.1) << name << side << car;
        EXPECT_GT(rig.position(loose).z, 0);
        EXPECT_GT(rig.up().z, 0.9);
      }
    }
  }
}

TEST(LooseBodies, AWheelDrivesOverALowOne) {
  VehicleParams pallet = load_vehicle("crate");
  pallet.body.size_m = {1.2, 1, 0.12};
  pallet.body.center_of_mass_height_m = 0.06;
  Rig rig(load_vehicle("offroader"), plane_level(), {{-4, 0}, 0, 2});
  const VehicleId loose = rig.add(pallet, {{0, 0.84}});
  double highest = 0;
  while (rig.time() < 4) {
    rig.step(rig.cruise(2));
    highest = std::max(highest, rig.body().frame().to_world(rig.telemetry().wheels[0].hub).z);
  }
  EXPECT_NEAR(highest, 0.44 + 0.12, 0.02);
  EXPECT_LT(rig.position(loose).x, 0.5);
  EXPECT_GT(rig.position().x, 3);
}

// The tractor's fifth wheel lies inside its box.
struct SemiTrailer : testing::Test {
  double articulation() const {
    return std::abs(
        wrap_angle(heading(rig.body().orientation) - heading(rig.body(semi).orientation)));
  }

  Rig rig{load_vehicle(source_path("tests/scenario/files/tractor.toml"))};
  VehicleId semi = hitch_behind(
      rig, Rig::kId, load_vehicle(source_path("tests/scenario/files/semi-trailer.toml")));
};

TEST_F(SemiTrailer, StandsStillOnItsBrakes) {
  rig.run(3, {.brake = 1});
  const Vec3 start = rig.position();
  rig.run(20, {.brake = 1});
  EXPECT_LT(distance(rig.position(), start), 0.01);
  EXPECT_LT(std::abs(rig.position().x), 0.1);
}

TEST_F(SemiTrailer, TowsAndReversesUntilItsSideMeetsTheCab) {
  rig.run(20, {.throttle = 1});
  EXPECT_GT(rig.speed(), 8);
  EXPECT_LT(hitch_gap(rig, semi), 0.01);
  rig.stop();
  double most = 0;
  rig.run(60, {.throttle = -0.4F, .steer = 0.5F}, [&] { most = std::max(most, articulation()); });
  EXPECT_GT(most, radians(90));
  EXPECT_LT(most, radians(150));
  EXPECT_LT(hitch_gap(rig, semi), 0.02);
  EXPECT_GT(rig.up().z, 0.9);
}

}  // namespace
}  // namespace switchback
