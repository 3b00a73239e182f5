#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/desktop/replay/replay_text.h"
#include "client/desktop/replay/screening.h"
#include "common/content/load.h"
#include "common/core/error.h"
#include "proto/content/blob.h"
#include "proto/recording/recorder.h"
#include "tests/support/process/files.h"
#include "tests/unit/formats/damage.h"

namespace switchback::desktop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr VehicleId kParked{1};
constexpr VehicleId kAda{2};
constexpr VehicleId kTruck{3};
constexpr Tick kTruckJoins = 40;

class Replay : public testing::Test {
 protected:
  // A car and a truck meet head on, and another car stands by.
  void record(Tick ticks = 300, int physics_version = kPhysicsVersion) {
    const auto level = std::make_shared<Level>(
        Level{.name = "Flat", .surfaces = {{}}, .terrain = plane_grid({500, 500})});
    World world(level);
    Recorder recorder(path, {"test", physics_version}, pack_level(*level), false);
    for (const char* name : {"sedan", "truck"}) {
      recorder.add_model(pack_vehicle(load_vehicle(name)));
      world.add_model(load_vehicle(name));
    }
    world.apply(Spawn{kParked, ModelId{0}, {{0, 20}}});
    world.apply(Spawn{kAda, ModelId{0}, {.speed = 10}});
    recorder.set_drivers({{kAda, "Ada"}});
    recorder.add_tick(states.emplace_back(world.state()));
    for (Tick tick = 1; tick <= ticks; ++tick) {
      std::vector<Command> commands;
      if (tick == kTruckJoins) {
        commands = {{tick, Spawn{kTruck, ModelId{1}, {{45, 0}, 3.14, 10}}}};
        world.apply(commands[0].change);
        recorder.set_drivers({{kAda, "Ada"}, {kTruck, "Bo\x1b"}});
      }
      const RecordedInput input{
          kAda, {.throttle = tick < 200 ? 1.F : 0.F, .steer = tick % 50 < 25 ? 0.02F : -0.02F}};
      world.set_input(input.vehicle, input.input);
      world.step();
      events.insert(events.end(), world.events().begin(), world.events().end());
      recorder.add_tick(states.emplace_back(world.state()), commands, {&input, 1});
    }
    ASSERT_TRUE(recorder.finish());
  }

  // Where the chunk of each segment starts in the file, by the layout in docs/recordings.md.
  std::vector<std::size_t> segment_offsets() const {
    const std::string bytes = read_text(path);
    std::vector<std::size_t> offsets;
    for (std::size_t at = 5; at < bytes.size();) {
      if (bytes[at] == 4) offsets.push_back(at);
      std::size_t size = 0;
      for (std::size_t i = 4; i > 0; --i)
        size = size << 8 | static_cast<std::uint8_t>(bytes[at + i]);
      at += 5 + size;
    }
    return offsets;
  }
  std::string with_flipped(const std::vector<std::size_t>& offsets) const {
    std::string bytes = read_text(path);
    for (const std::size_t offset : offsets) bytes[offset] = static_cast<char>(~bytes[offset]);
    return folder.write("damaged", bytes);
  }

  const WorldState& truth(const Reel& reel) const {
    return states.at(static_cast<std::size_t>(reel.tick()));
  }
  // The ticks that it shows until its end, each of which must be the server's.
  std::vector<Tick> play_out(Reel& reel) const {
    std::vector<Tick> ticks{reel.tick()};
    while (reel.step()) {
      ticks.push_back(reel.tick());
      EXPECT_TRUE(reel.world().state() == truth(reel)) << reel.tick();
    }
    return ticks;
  }
  // Returns the impacts that were heard.
  static std::size_t watch(Screening& screening, double seconds, double frame = 0.01) {
    std::size_t impacts = 0;
    for (auto left = std::lround(seconds / frame); left > 0; --left) {
      screening.note_camera({{20, 5, 3}}, true);
      screening.advance(frame);
      impacts += screening.listen().impacts.size();
    }
    return impacts;
  }

  TemporaryDirectory folder;
  std::string path = folder.path("run");
  std::vector<WorldState> states;  // by tick
  std::vector<Event> events;
  Catalog words;
};

TEST_F(Replay, PlaysEveryTickAndCollisionOfTheServer) {
  record();
  Reel reel(path);
  std::vector<Event> seen;
  while (reel.step()) {
    ASSERT_TRUE(reel.world().state() == truth(reel)) << reel.tick();
    seen.insert(seen.end(), reel.shown().events.begin(), reel.shown().events.end());
  }
  EXPECT_EQ(reel.tick(), 300);
  ASSERT_FALSE(events.empty());
  EXPECT_TRUE(seen == events);
  EXPECT_THAT(flaws_of(words, reel), IsEmpty());
}

TEST_F(Replay, ASeekEitherWayGivesTheStateOfPlayingThrough) {
  for (const int physics : {kPhysicsVersion, kPhysicsVersion + 1}) {
    record(300, physics);
    Reel reel(path);
    std::vector<WorldState> played{reel.world().state()};
    while (reel.step()) played.push_back(reel.world().state());
    Random random(1);
    for (int trial = 0; trial < 100; ++trial) {
      const std::size_t tick = random.below(played.size());
      reel.seek(static_cast<Tick>(tick));
      ASSERT_TRUE(reel.world().state() == played[tick]) << tick;
      ASSERT_TRUE(reel.shown().events.empty());
    }
  }
}

TEST_F(Replay, ASeekReadsTwoSegmentsAtMostHoweverFarItGoes) {
  record(3600);
  Reel reel(path);
  for (const Tick tick : {3599, 1, 1801, 3000, 31}) {
    const std::size_t before = reel.playback().segments_read();
    reel.seek(tick);
    EXPECT_LE(reel.playback().segments_read() - before, 2U);
    EXPECT_TRUE(reel.world().state() == truth(reel));
  }
}

TEST_F(Replay, OtherPhysicsIsInterpolatedAndSaidSo) {
  record(100, kPhysicsVersion + 1);
  Reel reel(path);
  while (reel.step()) {
    ASSERT_LT(distance(reel.shown().find(kAda)->state.body.position,
                       truth(reel).find(kAda)->body.position),
              0.005);
  }
  EXPECT_THAT(flaws_of(words, reel), ElementsAre(HasSubstr("other physics")));
}

TEST_F(Replay, SpeedScalesTimeAtAnyFrameRateAndAPauseStopsIt) {
  record();
  for (const double frame : {0.1, 1.0 / 240}) {
    Screening screening(path);
    screening.change_speed(1);
    watch(screening, 1, frame);
    EXPECT_NEAR(screening.seconds(), 2, 1e-9);
    screening.change_speed(-3);
    watch(screening, 2, frame);
    EXPECT_NEAR(screening.seconds(), 2.5, 1e-9);
    EXPECT_FALSE(screening.listen().vehicles.empty());
    screening.toggle_pause();
    watch(screening, 1, frame);
    EXPECT_NEAR(screening.seconds(), 2.5, 1e-9);
    EXPECT_TRUE(screening.listen().vehicles.empty());
  }
}

TEST_F(Replay, StepsATickEitherWayAndPlaysAgainFromTheEnd) {
  record(90);
  Screening screening(path);
  screening.step(false);
  EXPECT_EQ(screening.reel().tick(), 0);
  screening.seek(31);
  screening.step(false);
  screening.step(false);
  EXPECT_EQ(screening.reel().tick(), 29);
  screening.step(true);
  EXPECT_EQ(screening.reel().tick(), 30);
  screening.toggle_pause();
  watch(screening, 2);
  EXPECT_TRUE(screening.paused());
  EXPECT_EQ(screening.reel().tick(), 90);
  screening.toggle_pause();
  watch(screening, 0.5);
  EXPECT_NEAR(screening.seconds(), 0.5, 1e-9);
}

TEST_F(Replay, SeekingDoublesNoEffectOrSound) {
  record();
  const Tick crash = events.at(0).tick;
  const auto sprites = [](const Screening& screening) {
    Scene scene{.view = {.eye = looking_at({25, -30, 10}, {25, 0, 0})}};
    screening.effects().add_to(scene, 1);
    return scene.sprites.size();
  };
  Screening screening(path);
  const auto see_the_crash = [&] {
    screening.seek(crash - 10);
    const std::size_t impacts = watch(screening, 0.3);
    return std::pair(impacts, sprites(screening));
  };
  watch(screening, 0.1);
  const auto first = see_the_crash();
  EXPECT_EQ(first.first, 1U);
  EXPECT_GT(first.second, 0U);
  EXPECT_EQ(see_the_crash(), first);
  EXPECT_EQ(see_the_crash(), first);

  // Just after it, its sparks are in the air, but it is not heard again.
  screening.seek(crash + 2);
  EXPECT_GT(sprites(screening), 0U);
  EXPECT_EQ(watch(screening, 0.1), 0U);
}

TEST_F(Replay, FollowsAnyVehicleAndFirstThoseWithDrivers) {
  record();
  Screening screening(path);
  EXPECT_EQ(screening.subject(), kAda);
  screening.seek(100);
  EXPECT_THAT(screening.cast(), ElementsAre(kAda, kTruck, kParked));
  screening.follow_next(false);
  EXPECT_EQ(vehicle_title(words, screening.shown(), screening.subject()), "Sedan 1");
  screening.follow_next(true);
  screening.follow_next(true);
  EXPECT_THAT(vehicle_title(words, screening.shown(), screening.subject()),
              testing::Eq("Bo\\x1b  ·  Truck"));

  screening.seek(kTruckJoins - 1);
  EXPECT_EQ(screening.subject(), kAda);
  screening.step(true);
  EXPECT_EQ(screening.subject(), kTruck);
}

TEST_F(Replay, ACutFilePlaysAsFarAsItGoesAndSaysSo) {
  record();
  Reel reel(folder.write("cut", read_text(path).substr(0, segment_offsets()[4] + 40)));
  EXPECT_EQ(play_out(reel).back(), 90);
  EXPECT_THAT(flaws_of(words, reel), ElementsAre(HasSubstr("cut short, and plays up to 0:01.50")));
}

TEST_F(Replay, ADamagedIndexEndsThePlayThere) {
  record();
  Reel reel(with_flipped({segment_offsets()[4] + 5}));
  EXPECT_EQ(play_out(reel).back(), 90);
  EXPECT_THAT(flaws_of(words, reel), ElementsAre(HasSubstr("damaged after 0:01.50")));
}

TEST_F(Replay, DamagedSegmentsAreSkippedInBothDirections) {
  record();
  const std::vector<std::size_t> offsets = segment_offsets();
  // Ticks 91 to 120, and 271 to the end.
  const std::string damaged = with_flipped({offsets[4] + 100, offsets[10] + 100});
  Reel reel(damaged);
  const std::vector<Tick> ticks = play_out(reel);
  EXPECT_EQ(ticks.at(91), 126) << "the first state after the damage";
  EXPECT_EQ(ticks.back(), 270);
  EXPECT_THAT(flaws_of(words, reel), ElementsAre(HasSubstr("damaged at 0:01.51")));

  Screening screening(damaged);
  screening.seek(100);
  EXPECT_EQ(screening.reel().tick(), 126);
  screening.step(false);
  EXPECT_EQ(screening.reel().tick(), 90);
  screening.seek(300);
  EXPECT_EQ(screening.reel().tick(), 270);
}

TEST_F(Replay, AMutatedFileIsRefusedOrShowsOnlyTheServersStates) {
  record(150);
  const std::string text = read_text(path);
  const Bytes whole(text.begin(), text.end());
  Random random(3);
  int played = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const Bytes bytes = mutated(whole, random);
    try {
      Reel reel(folder.write("mutated", std::string(bytes.begin(), bytes.end())));
      if (play_out(reel).size() < states.size()) {
        EXPECT_FALSE(flaws_of(words, reel).empty());
      }
      ++played;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("mutated: "));
    }
  }
  EXPECT_GT(played, 10);
}

TEST_F(Replay, AFileWithNothingToPlayIsRefused) {
  record(30);
  const std::vector<std::size_t> offsets = segment_offsets();
  EXPECT_THAT([&] { Reel(with_flipped({offsets[0] + 30, offsets[1] + 30})); },
              testing::ThrowsMessage<InputError>(HasSubstr("damaged from its first tick")));
}

TEST(FirstFormat, PlaysWithItsDriversNumbered) {
  Reel reel(source_path("tests/unit/recording/format-1.sbrec"));
  reel.seek(150);
  ASSERT_EQ(reel.shown().players.size(), 1U);
  EXPECT_EQ(reel.shown().players[0].name, "Sedan 1");
}

}  // namespace
}  // namespace switchback::desktop
