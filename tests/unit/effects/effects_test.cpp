#include "client/desktop/effects/effects.h"

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "client/desktop/render/bayer.h"
#include "common/content/load.h"
#include "tests/support/session/session.h"
#include "tests/unit/effects/surfaces.h"

namespace switchback::desktop {
namespace {

const Surface kMud{"mud", 0.45, 0.08, {0.35, 0.26, 0.18}};
const View kFromAbove{.eye = looking_at({-30, 0, 40}, {10, 0, 0})};
constexpr VehicleId kCar{1};

std::shared_ptr<const Level> plain(const Surface& surface, double water_depth = 0) {
  Level level{.name = "plain", .surfaces = {surface}, .terrain = plane_grid({2000, 2000})};
  if (water_depth > 0) level.waters.push_back({.size = {2000, 2000}, .height = water_depth});
  return std::make_shared<const Level>(std::move(level));
}

std::ptrdiff_t count(const Effects& effects, ParticleType type) {
  return std::ranges::count(effects.particles().all(), type, &Particle::type);
}

// A vehicle that sets off east at 20 m/s, and its effects.
struct SlideScenario {
  explicit SlideScenario(std::shared_ptr<const Level> level, const char* vehicle = "sedan")
      : world(std::move(level)) {
    world.apply(Spawn{kCar, world.add_model(load_vehicle(vehicle)), {.speed = 20}});
  }
  void tick(const Input& input) {
    world.set_input(kCar, input);
    world.step();
    const ShownVehicle shown{*world.find(kCar)};
    effects.advance({.world = &world, .vehicles = {&shown, 1}, .events = world.events()},
                    shown.state.body.position);
  }
  SlideScenario& run(int ticks, const Input& input) {
    for (int i = 0; i < ticks; ++i) tick(input);
    return *this;
  }
  Scene scene(double fraction = 1) const {
    Scene scene{.view = kFromAbove};
    effects.add_to(scene, fraction);
    return scene;
  }

  World world;
  Effects effects;
};

const Input kCoast{.clutch = 1};
const Input kSkid{.clutch = 1, .handbrake = 1};

TEST(Effects, NoSlipGivesNone) {
  for (const Surface& surface : {kAsphalt, kDirt, kMud}) {
    const WheelTelemetry rolling{
        .radius = 0.5, .spin = 40, .on_ground = true, .along = kForward, .across = kLeft};
    EXPECT_EQ(slide_intensity(rolling, {20, 0, 0}, surface_effects_of(surface)), 0) << surface.name;
  }
  SlideScenario drive(plain(kAsphalt));
  drive.run(60, kCoast);
  EXPECT_TRUE(drive.effects.particles().all().empty());
  EXPECT_EQ(drive.effects.marks().size(), 0);
}

TEST(Effects, ASlideThrowsUpWhatTheSurfaceIsMadeOf) {
  const auto thrown = [](std::shared_ptr<const Level> level, const char* vehicle = "sedan") {
    SlideScenario drive(std::move(level), vehicle);
    std::set<ParticleType> matters;
    for (const Particle& each : drive.run(40, kSkid).effects.particles().all()) {
      matters.insert(each.type);
    }
    return matters;
  };
  EXPECT_EQ(thrown(plain(kAsphalt)), std::set{ParticleType::kSmoke});
  EXPECT_EQ(thrown(plain(kDirt)), (std::set{ParticleType::kDust, ParticleType::kClod}));
  EXPECT_EQ(thrown(plain(kMud)), (std::set{ParticleType::kMist, ParticleType::kClod}));
  EXPECT_EQ(thrown(plain(kAsphalt, 0.2)), (std::set{ParticleType::kMist, ParticleType::kDrop}));
  EXPECT_EQ(thrown(plain(kAsphalt, 5), "boat"),
            (std::set{ParticleType::kMist, ParticleType::kDrop}));
}

TEST(Effects, ATiresRateDoesNotDependOnTheTickRate) {
  const SurfaceEffects surface_effects = surface_effects_of(kAsphalt);
  for (const int rate : {30, 240}) {
    Particles particles;
    Random random(1);
    ParticleEmitter emitter{particles, random, 0, 1.0 / rate};
    for (int tick = 0; tick < 60 * rate; ++tick) emitter.tire({}, {}, 1, surface_effects);
    const double expected = 60 * surface_effects.cloud_rate;
    EXPECT_NEAR(static_cast<double>(particles.all().size()), expected, 3 * std::sqrt(expected));
  }
}

TEST(Effects, AreTheSameAtTenAndAt240FramesASecond) {
  const auto last_scene = [](int frame_rate) {
    SlideScenario drive(plain(kAsphalt));
    Scene scene;
    for (int frame = 1, ticks = 0; frame <= frame_rate; ++frame) {
      for (; ticks * frame_rate < frame * 60; ++ticks) drive.tick(kSkid);
      scene = drive.scene(frame * 60.0 / frame_rate - (ticks - 1));
    }
    return scene;
  };
  const Scene slow = last_scene(10);
  const Scene fast = last_scene(240);
  ASSERT_FALSE(slow.sprites.empty() || slow.skids.empty());
  EXPECT_TRUE(
      std::ranges::equal(slow.sprites, fast.sprites, {}, &Sprite::position, &Sprite::position));
  EXPECT_EQ(slow.skids.size(), fast.skids.size());
}

TEST(Effects, LockedRearWheelsLeaveTwoTracksThatFadeAway) {
  SlideScenario drive(plain(kAsphalt));
  double laid = 0;
  for (const Skid& skid : drive.run(60, kSkid).scene().skids) {
    laid += distance(skid.from.middle, skid.to.middle);
    EXPECT_NEAR(skid.to.middle.z, 0, 0.01);
  }
  const double path = drive.world.find(kCar)->body.position.x;
  EXPECT_NEAR(laid, 2 * path, 0.2 * path);
  for (int tick = 0; tick < 60 * SkidMarks::kLifetime + 2; ++tick) {
    drive.effects.advance({&drive.world}, {});
  }
  EXPECT_EQ(drive.effects.marks().size(), 0);
  EXPECT_TRUE(drive.effects.particles().all().empty());
}

TEST(Effects, LeaveNoStreakAcrossAJump) {
  // A respawn that is too near to tell by its distance, and a far jump that nothing announces.
  for (const auto& [aside, respawns] : {std::pair{0.9, 1}, {15.0, 0}}) {
    SlideScenario drive(plain(kAsphalt));
    VehicleState state = *drive.run(30, kSkid).world.find(kCar);
    state.body.position.y += aside;
    state.respawns = static_cast<std::uint8_t>(state.respawns + respawns);
    drive.world.put(state);
    const std::size_t before = drive.scene().skids.size();
    const Scene scene = drive.run(20, kSkid).scene();
    EXPECT_GT(scene.skids.size(), before);
    for (const Skid& skid : scene.skids) EXPECT_NEAR(skid.from.middle.y, skid.to.middle.y, 0.2);
  }
}

TEST(Effects, StayBoundedWithSixtyFourCarsSliding) {
  SlideScenario drive(plain(kMud));
  std::vector<ShownVehicle> cars(64, {*drive.run(20, kSkid).world.find(kCar)});
  for (std::uint32_t i = 0; i < cars.size(); ++i) cars[i].state.id = VehicleId{i + 1};
  drive.world.apply(Despawn{kCar});
  for (int tick = 0; tick < 150; ++tick) {
    for (ShownVehicle& car : cars) car.state.body.position.x += 0.3;
    drive.effects.advance({.world = &drive.world, .vehicles = cars}, cars[0].state.body.position);
  }
  EXPECT_EQ(drive.effects.particles().all().size(), Particles::kCapacity);
  EXPECT_EQ(drive.effects.marks().size(), SkidMarks::kCapacity);

  const Vec3 at = cars[0].state.body.position;
  Scene scene{.view = {.eye = looking_at(at + Vec3{-8, 0, 2}, at)}};
  drive.effects.add_to(scene, 1);
  const auto covered = [&] {
    double total = 0;
    for (const Sprite& sprite : scene.sprites) {
      if (sprite.shape == SpriteShape::kCloud) total += coverage(sprite, scene.view);
    }
    return total;
  };
  ASSERT_GT(covered(), 8);
  thin_out(scene.sprites, scene.view, 2);
  EXPECT_LE(covered(), 2);
  EXPECT_GT(covered(), 1);  // no cloud counts for more than 1
}

TEST(Effects, ACrashThatIsReplayedAndCorrectedSparksOnce) {
  Session session({plain(kAsphalt), {{"sedan", load_vehicle("sedan")}}});
  SessionClient& striker = session.join("rtt=200,jitter=20,loss=5");
  SessionClient& struck = session.join("rtt=200,jitter=20,loss=5");
  striker.input = struck.input = kCoast;
  session.authority.apply(Respawn{striker.id(), {{-30, 0}, 0, 15}});
  session.authority.apply(Respawn{struck.id(), {}});

  Effects effects;
  std::set<double> bursts;
  double corrected = 0;
  striker.after_tick = [&](SessionClient& client) {
    effects.advance(*client.replica, client.id());
    for (const Particle& each : effects.particles().all()) {
      if (each.type == ParticleType::kSpark) bursts.insert(each.birth_time);
    }
    corrected += client.own().corrected_by;
  };
  session.run(1.45);
  ASSERT_TRUE(bursts.empty());
  corrected = 0;
  struck.input = {.throttle = 1};  // too late for the striker to foresee
  session.run(1.5);
  EXPECT_GT(corrected, 0);
  EXPECT_EQ(bursts.size(), 1);
}

TEST(Effects, ACrashThatACorrectionRepeatsSparksOnceAndAConeNever) {
  SlideScenario drive(plain(kAsphalt));
  const VehicleId cone{2};
  drive.world.apply(Spawn{cone, drive.world.add_model(load_vehicle("cone")), {{50, 0}}});
  const std::vector<ShownVehicle> shown{{*drive.world.find(kCar)}, {*drive.world.find(cone)}};
  const auto hit = [&](VehicleId other, double impulse) {
    const Event event{.vehicle = kCar, .other = other, .position = kUp, .impulse = impulse};
    drive.effects.advance({.world = &drive.world, .vehicles = shown, .events = {&event, 1}}, {});
    return count(drive.effects, ParticleType::kSpark);
  };
  EXPECT_EQ(hit(cone, 4 * 20), 0);  // kg and m/s
  const std::ptrdiff_t first = hit(kNoVehicle, 1400 * 10);
  EXPECT_GT(first, 0);
  EXPECT_EQ(hit(kNoVehicle, 1400 * 10), first);
}

TEST(Bayer, EightByEightIsTheKnownMatrix) {
  // clang-format off
  const std::vector<int> known{ 0, 32,  8, 40,  2, 34, 10, 42,
                               48, 16, 56, 24, 50, 18, 58, 26,
                               12, 44,  4, 36, 14, 46,  6, 38,
                               60, 28, 52, 20, 62, 30, 54, 22,
                                3, 35, 11, 43,  1, 33,  9, 41,
                               51, 19, 59, 27, 49, 17, 57, 25,
                               15, 47,  7, 39, 13, 45,  5, 37,
                               63, 31, 55, 23, 61, 29, 53, 21};
  // clang-format on
  EXPECT_EQ(bayer_matrix(8), known);
}

TEST(Bayer, AnyPowerOfTwoHasEachRankOnceAndNoOtherSideIsTaken) {
  for (const int side : {1, 2, 16, 64}) {
    std::vector<int> ranks(static_cast<std::size_t>(side) * static_cast<std::size_t>(side));
    std::iota(ranks.begin(), ranks.end(), 0);
    std::vector<int> matrix = bayer_matrix(side);
    std::ranges::sort(matrix);
    EXPECT_EQ(matrix, ranks);
  }
  for (const int side : {-4, 0, 12}) EXPECT_THROW(bayer_matrix(side), std::invalid_argument);
}

}  // namespace
}  // namespace switchback::desktop
