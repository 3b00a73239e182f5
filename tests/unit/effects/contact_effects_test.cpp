// Scrapes, downwash and landings, from level_of ticks with no replica.
#include <gtest/gtest.h>

#include <set>

#include "client/desktop/audio/soundscape.h"
#include "client/desktop/effects/effects.h"
#include "common/content/load.h"
#include "tests/unit/effects/surfaces.h"

namespace switchback::desktop {
namespace {

constexpr VehicleId kOwn{1};

Level level_of(const Surface& surface) {
  return {.surfaces = {surface}, .terrain = plane_grid({2000, 2000})};
}

struct EffectsScenario {
  EffectsScenario(const Level& level, const char* vehicle, const Placement& placement)
      : world(std::make_shared<const Level>(level)) {
    world.apply(Spawn{kOwn, world.add_model(load_vehicle(vehicle)), placement});
  }

  EffectsScenario& run(int ticks, const Input& input = {}) {
    for (int i = 0; i < ticks; ++i) {
      world.set_input(kOwn, input);
      world.step();
      std::vector<ShownVehicle> vehicles;
      for (const VehicleState& state : world.state().vehicles) vehicles.push_back({state, state});
      const ShownTick shown{&world, world.tick(), 1, vehicles, world.events()};
      now += world.tick_seconds();
      effects.advance(shown, own().body.position);
      sound.on_camera(shown, {own().body.position}, kOwn, now);
      sound.on_tick(shown, now);
      const audio::AudibleSounds heard = sound.listen(shown, now);
      std::ranges::copy(heard.impacts, std::back_inserter(impacts));
      for (const auto& each : heard.vehicles) scrape = std::max(scrape, each.ground.scrape);
    }
    return *this;
  }
  const VehicleState& own() const { return *world.find(kOwn); }
  std::vector<Particle> all(ParticleType type) const {
    std::vector<Particle> found;
    std::ranges::copy_if(effects.particles().all(), std::back_inserter(found),
                         [&](const Particle& each) { return each.type == type; });
    return found;
  }
  std::size_t births(ParticleType type) const {
    std::set<double> times;
    for (const Particle& each : all(type)) times.insert(each.birth_time);
    return times.size();
  }
  void change(const std::function<void(BodyState&)>& edit) {
    VehicleState state = own();
    edit(state.body);
    world.put(state);
  }

  World world;
  Effects effects;
  audio::Soundscape sound;
  std::vector<audio::Impact> impacts;
  double scrape = 0;
  double now = 0;
};

TEST(Scrape, ACarThatGrazesAWallSparksAlongItAndOneThatMissesDoesNot) {
  Level level = level_of(kAsphalt);
  level.scenery = {{{-50, 2, 0}, {500, 2, 0}, {500, 2, 3}, {-50, 2, 3}, {500, 3, 3}, {-50, 3, 3}},
                   {{{0, 1, 2}}, {{0, 2, 3}}, {{3, 2, 4}}, {{3, 4, 5}}}};
  EffectsScenario grazing(level, "sedan", {{0, 0.9}, radians(1), 20});
  grazing.run(90, {.throttle = 0.5, .steer = -0.05});
  EXPECT_GT(grazing.births(ParticleType::kSpark), 20);  // a stream, where a crash is one burst
  for (const Particle& spark : grazing.all(ParticleType::kSpark))
    EXPECT_NEAR(spark.position.y, 2, 0.15);
  EXPECT_GT(grazing.scrape, 0.5);

  EffectsScenario missing(level, "sedan", {{0, 0.9}, 0, 20});
  EXPECT_EQ(missing.run(60).births(ParticleType::kSpark), 0);
  EXPECT_EQ(missing.scrape, 0);
}

TEST(Scrape, ACarOnItsRoofSparksOnAsphaltAndRaisesDustOnDirtUntilItStops) {
  for (const auto& [surface, type] :
       {std::pair{kAsphalt, ParticleType::kSpark}, {kDirt, ParticleType::kDust}}) {
    EffectsScenario show(level_of(surface), "sedan", {.speed = 12});
    show.change([&](BodyState& body) {
      body.orientation = from_roll_pitch_yaw(kPi, 0, 0);
      body.position.z = show.world.spec({}).chassis.max.z;
    });
    EXPECT_GT(show.run(30).births(type), 20) << surface.name;
    EXPECT_EQ(
        show.births(type == ParticleType::kSpark ? ParticleType::kDust : ParticleType::kSpark), 0);
    EXPECT_TRUE(show.run(600).effects.particles().all().empty());
  }
}

TEST(Scrape, TwoCarsSparkWhileOneSlidesAlongTheOther) {
  EffectsScenario show(level_of(kAsphalt), "sedan", {{-3, 0}, radians(2), 16});
  const double width = 2 * show.world.spec({}).chassis.half_size().y;
  show.world.apply(Spawn{VehicleId{2}, {}, {{0, width + 0.1}, 0, 8}});
  EXPECT_GT(show.run(40, {.steer = -0.2F}).births(ParticleType::kSpark), 5);
}

TEST(Downwash, AHelicopterBlowsDustOutwardOnlyNearTheGround) {
  EffectsScenario show(level_of(kDirt), "helicopter", {});
  while (show.own().body.position.z < 3 && show.now < 20) show.run(1, {.rise = 0.3});
  const std::vector<Particle> dust = show.all(ParticleType::kDust);
  EXPECT_GT(dust.size(), 50);
  for (const Particle& each : dust) {
    EXPECT_LT(each.position.z, 0.5);
    EXPECT_GT(dot(each.velocity.xy(), each.position.xy() - show.own().body.position.xy()), 0);
  }
  show.change([](BodyState& body) { body.position.z = 50; });
  EXPECT_TRUE(show.run(180).effects.particles().all().empty());
}

TEST(Downwash, AHovercraftRaisesDustOnLandAndMistOnWater) {
  Level level = level_of(kDirt);
  EXPECT_GT(
      EffectsScenario(level, "hovercraft", {}).run(90, {.throttle = 1}).births(ParticleType::kDust),
      20);
  level.waters.push_back({.size = {2000, 2000}, .height = 3});
  EffectsScenario afloat(level, "hovercraft", {});
  EXPECT_GT(afloat.run(90, {.throttle = 1}).births(ParticleType::kMist), 20);
  EXPECT_EQ(afloat.births(ParticleType::kDust), 0);
}

TEST(Landing, ThudsAndRaisesDustOnceEvenIfACorrectionRepeatsIt) {
  constexpr double kHeight = 0.8;
  EffectsScenario show(level_of(kDirt), "offroader", {.lift = kHeight});
  const VehicleState falling = show.run(20).own();
  while (show.impacts.empty() && show.now < 2) show.run(1);
  EXPECT_NEAR(show.now, std::sqrt(2 * kHeight / kGravity), 0.08);
  show.world.put(falling);
  show.run(25);
  ASSERT_EQ(show.impacts.size(), 1);
  EXPECT_TRUE(show.impacts[0].cushioned);
  // The energy of the fall, on the scale of crashes.
  const double energy = show.world.params({}).body.mass_kg * kGravity * kHeight;
  EXPECT_NEAR(show.impacts[0].strength, std::cbrt(energy / 200e3), 0.06);
  EXPECT_GE(show.births(ParticleType::kDust), 1);
}

TEST(Landing, ASpawnOnTheGroundIsSilentAndAFallIntoWaterSplashes) {
  Level level = level_of(kDirt);
  EXPECT_TRUE(EffectsScenario(level, "sedan", {}).run(60).impacts.empty());
  level.waters.push_back({.size = {2000, 2000}, .height = 5});
  EffectsScenario show(level, "boat", {.lift = 2});
  EXPECT_GT(show.run(45).all(ParticleType::kDrop).size(), 50);
  EXPECT_EQ(show.impacts.size(), 1);
}

}  // namespace
}  // namespace switchback::desktop
