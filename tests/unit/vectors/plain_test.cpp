// The code that works on four wheels at once, against plain versions for one.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/core/random.h"
#include "common/core/scalar.h"
#include "common/level/terrain_index.h"
#include "common/vehicle/parts/spring_law.h"
#include "common/vehicle/parts/tire_grip.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

// Force over load, at `s` times the slip of the extremum.
double plain_curve(const SlipCurve& curve, double s) {
  if (s <= 1) return curve.extremum_grip * (1 - std::pow(1 - s, 3));
  const double past = (s - 1) * curve.extremum_slip / (curve.asymptote_slip - curve.extremum_slip);
  return mix(curve.extremum_grip, curve.asymptote_grip, smoothstep(past));
}

Vec2 plain_tire_force(const Tire& tire, Vec2 slip, double speed) {
  const Vec2 share{slip.x / tire.along.extremum_slip, slip.y / tire.across.extremum_slip};
  const double s = length(share) / std::max(std::abs(speed), kCreepSpeed);
  return Vec2{share.x * plain_curve(tire.along, s), share.y * plain_curve(tire.across, s)} *
         (1 / length(share));
}

TEST(FourAtOnce, EachTireGivesThePlainCurvesForce) {
  Random random(1);
  std::vector<Tire> tires;
  for (const double factor : {0.5, 1.0, 1.2, 2.0}) {
    tires.push_back(build_tire(TireParams(), 4000, true, {factor, 1 / factor}));
  }
  for (int round = 0; round < 500; ++round) {
    const auto draw = [&](double most) {
      return Quad::of([&](std::size_t) {
        const double reach = random.between(-most, most);
        return reach * random.unit();
      });
    };
    const Quad2 slip{draw(8), draw(8)};
    const Quad speed = draw(30);
    Grips grips{};
    find_grips(TireBatch(lanes_from(tires, 0)), slip, speed, {1, 1}, grips);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const Vec2 wanted = component_product(grips.stiffness, slip)[lane];
      const Vec2 limit = grips.limit[lane];
      const Vec2 force =
          wanted * (1 / std::max(1.0, std::hypot(wanted.x / limit.x, wanted.y / limit.y)));
      ASSERT_LT(length(force - plain_tire_force(tires[lane], slip[lane], speed[lane])), 1e-9);
    }
  }
}

TEST(FourAtOnce, EachSpringGivesTheImpulseOfItsMeanForce) {
  constexpr double kDt = 1.0 / 60;
  const Suspension unit{30000, 8000, 2000, 3500, 0.25, 60000, 350};
  Random random(2);
  for (int round = 0; round < 500; ++round) {
    const auto draw = [&](double least, double most) {
      return Quad::of([&](std::size_t) { return random.between(least, most); });
    };
    const Stroke own{draw(0.08, 0.2), draw(-1, 1), draw(-1, 1)};
    const Stroke other{draw(0.08, 0.2), draw(-1, 1), draw(-1, 1)};
    SpringLaw law{};
    revise_spring_law(SuspensionBatch({&unit, &unit, &unit, &unit}), ~QuadMask{}, own, other, kDt,
                      law);
    const Quad impulse = law.constant + law.slope * own.end_rate - law.bar_slope * other.end_rate;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const double moved = own.end(kDt)[lane] - own.start[lane];
      const double mean = own.start[lane] + moved / 2;
      const double other_mean = (other.start[lane] + other.end(kDt)[lane]) / 2;
      const double force = unit.spring * mean + unit.anti_roll * (mean - other_mean) +
                           (moved < 0 ? unit.rebound_damper : unit.bump_damper) * moved / kDt;
      ASSERT_NEAR(impulse[lane], std::max(force, 0.0) * kDt, 1e-9);
    }
  }
}

// How far the lowest of many points on a wheel's tread is over the terrain.
double plain_clearance(const HeightGrid& terrain, const Frame& body, const WheelTelemetry& wheel) {
  double lowest = Box::kFar;
  for (int around = -150; around <= 150; ++around) {
    for (int across = -25; across <= 25; ++across) {
      const double angle = around * 0.005;
      const Vec3 at =
          body.to_world(wheel.hub + Vec3{wheel.radius * std::sin(angle), wheel.width * across / 50,
                                         -wheel.radius * std::cos(angle)});
      lowest = std::min(lowest, at.z - terrain.height_at(at.xy()));
    }
  }
  return lowest;
}

// The same ground for 9 m around the origin, over a terrain that is out of reach.
Level with_ground_as_mesh(Level level) {
  TerrainIndex(level.terrain).for_each_in(Box::around({}, {9, 9, 9}), [&](const Triangle& each) {
    const auto first = static_cast<std::uint32_t>(level.scenery.vertices.size());
    level.scenery.vertices.insert(level.scenery.vertices.end(), each.corners.begin(),
                                  each.corners.end());
    level.scenery.triangles.push_back({{first, first + 1, first + 2}});
  });
  std::ranges::fill(level.terrain.heights, -5);
  return level;
}

TEST(FourAtOnce, EachWheelJustTouchesRoughTerrainOrMeshOfCoarseOrFineCells) {
  Random random(3);
  for (const double cell : {1.0, 0.3, 0.1}) {
    Level level = cell_level(201, cell);
    for (float& height : level.terrain.heights) {
      height = static_cast<float>(random.between(0, std::min(0.08, 0.25 * cell)));
    }
    const Level as_mesh = with_ground_as_mesh(level);
    for (int round = 0; round < 24; ++round) {
      const Rig rig(reference_car(), round % 2 == 0 ? level : as_mesh,
                    {{random.between(-5, 5), random.between(-5, 5)}, random.between(-3, 3)});
      for (const WheelTelemetry& wheel : rig.telemetry().wheels) {
        ASSERT_TRUE(wheel.on_ground);
        // The points are up to 4.5 mm apart, on slopes of up to 0.35.
        const double clearance = plain_clearance(level.terrain, rig.body().frame(), wheel);
        EXPECT_GT(clearance, -1e-6) << cell;
        EXPECT_LT(clearance, 1e-3) << cell;
      }
    }
  }
}

// Cars in free fall, nose to tail and side by side, so that all of them are one island.
TEST(EightAtOnce, ALargePileKeepsItsMomentumAndLosesItsClosingSpeed) {
  constexpr std::uint32_t kSide = 6;
  Rig rig(reference_car());
  const VehicleState model = rig.state();
  const Vec3 pitch = rig.world.spec(model.model).chassis.half_size() * 2;
  Random random(4);
  Vec3 momentum;
  for (std::uint32_t i = 0; i < kSide * kSide; ++i) {
    const std::uint32_t row = i / kSide;
    VehicleState car = model;
    car.id = VehicleId{i + 1};
    car.body = {.position = {pitch.x * (i % kSide), pitch.y * row, 100}};
    car.body.velocity = {5.0 - 2 * (i % kSide) + random.unit(), 2.5 - row + random.unit() / 2, 0};
    momentum += car.body.velocity;
    rig.world.put(car);
  }
  rig.run(0.1);
  Vec3 after;
  for (const VehicleState& car : rig.world.state().vehicles) after += car.body.velocity;
  EXPECT_LT(length((after - momentum).xy()), 1e-6);
  for (const VehicleState& car : rig.world.state().vehicles) {
    EXPECT_LT(length((car.body.velocity - after / (kSide * kSide)).xy()), 0.6);
  }
}

// Eight columns of eight push at full throttle into a wall.
TEST(EightAtOnce, APileUpStandsStillWithoutSinkingIntoItself) {
  constexpr std::uint32_t kSide = 8;
  Level level = plane_level();
  add_box(level.scenery, {{5, -30, 0}, {6, 30, 3}});
  Rig rig(reference_car(), level);
  const Box chassis = rig.world.spec(rig.state().model).chassis;
  const Vec3 pitch = chassis.half_size() * 2;
  for (std::uint32_t i = 1; i < kSide * kSide; ++i) {
    const std::uint32_t column = i / kSide;
    rig.add(reference_car(), {{-pitch.x * (i % kSide), (pitch.y - 0.002) * column}});
  }
  for (const VehicleState& car : rig.world.state().vehicles)
    rig.world.set_input(car.id, {.throttle = 1});
  rig.run(5, {.throttle = 1});
  for (const VehicleState& car : rig.world.state().vehicles) {
    const std::uint32_t ahead = (number_of(car.id) - 1) % kSide;
    // A centimeter for each bumper between it and the wall.
    EXPECT_NEAR(car.body.position.x, 5 - chassis.max.x - pitch.x * ahead, 0.01 * (ahead + 1));
    EXPECT_LT(std::abs(car.body.velocity.x), 0.1);
  }
}

// In free fall, a car hits the middle of a row of 40 side by side squarely, from behind.
TEST(EightAtOnce, AHardHitOnAPileUpSendsNobodySideways) {
  Rig rig(reference_car());
  const VehicleState model = rig.state();
  const Vec3 pitch = rig.world.spec(model.model).chassis.half_size() * 2;
  for (std::uint32_t i = 0; i <= 40; ++i) {
    VehicleState car = model;
    car.id = VehicleId{i + 1};
    car.body = {.position = {0, (pitch.y + 0.01) * (i - 20.0), 100}};
    if (i == 0) car.body = {.position = {-pitch.x, 0, 100}, .velocity = {30, 0, 0}};
    rig.world.put(car);
  }
  rig.step();
  EXPECT_LT(rig.body().velocity.x, 15.1);
  EXPECT_LT(std::abs(rig.body().velocity.y), 0.1);
  EXPECT_LT(std::abs(rig.body().angular_velocity.z), 0.05);
}

// They share the solver's lanes, and need different numbers of passes.
TEST(EightAtOnce, EachTumblingCarHasTheBitsThatItHasAlone) {
  Random random(5);
  Rig together(reference_car());
  std::vector<VehicleState> starts;
  for (std::uint32_t i = 0; i < 40; ++i) {
    VehicleState car = together.state();
    car.id = VehicleId{i + 1};
    car.body = {.position = {30.0 * i - 600, 0, 2.6},
                .orientation = from_roll_pitch_yaw(random.between(1.5, 4.5), 0.3, 0)};
    car.body.velocity.y = random.between(0, 10);
    starts.push_back(car);
  }
  for (const VehicleState& car : starts) together.world.put(car);
  together.run(2);
  int touching = 0;
  for (VehicleState car : starts) {
    const BodyState& expected = together.body(car.id);
    Rig alone(reference_car());
    car.id = Rig::kId;
    alone.world.put(car);
    alone.run(2);
    EXPECT_TRUE(alone.body() == expected);
    touching += alone.state().chassis_touching ? 1 : 0;
  }
  EXPECT_GT(touching, 20);
}

TEST(SmallTurns, MatchTheSineAndCosineOnBothSidesOfTheSeriesLimit) {
  for (const double angle : {0.0, 1e-200, 1e-8, 0.01, 0.0999, 0.1001, 1.0}) {
    const Quat turn = from_rotation_vector(Vec3{0.6, 0, 0.8} * angle);
    EXPECT_NEAR(turn.w, std::cos(angle / 2), 3e-16);
    EXPECT_NEAR(turn.z, 0.8 * std::sin(angle / 2), 3e-16 * angle);
  }
}

}  // namespace
}  // namespace switchback
