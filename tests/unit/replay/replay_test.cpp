#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/desktop/replay/replay_session.h"
#include "client/desktop/replay/replay_text.h"
#include "common/content/load.h"
#include "common/core/error.h"
#include "common/sim/physics_version.h"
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
constexpr Tick kTruckLeaves = 410;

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
      if (tick == kTruckLeaves) {
        commands = {{tick, Despawn{kTruck}}};
        world.apply(commands[0].change);
        recorder.set_drivers({{kAda, "Ada"}});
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

  // Where the chunk of each segment starts in the file, by the layout in docs/internals/formats.md.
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

  const WorldState& truth(const ReplayPlayer& replay_player) const {
    return states.at(static_cast<std::size_t>(replay_player.tick()));
  }
  // The ticks that it shows until its end, each of which must be the server's.
  std::vector<Tick> play_out(ReplayPlayer& replay_player) const {
    std::vector<Tick> ticks{replay_player.tick()};
    while (replay_player.step()) {
      ticks.push_back(replay_player.tick());
      EXPECT_TRUE(replay_player.world().state() == truth(replay_player)) << replay_player.tick();
    }
    return ticks;
  }
  // Returns the impacts that were heard.
  static std::size_t watch(ReplaySession& replay, double seconds, double frame = 0.01) {
    std::size_t impacts = 0;
    for (auto left = std::lround(seconds / frame); left > 0; --left) {
      replay.on_camera({{20, 5, 3}}, true);
      replay.advance(frame);
      impacts += replay.listen().impacts.size();
    }
    return impacts;
  }

  TemporaryDirectory folder;
  std::string path = folder.path("run");
  std::vector<WorldState> states;  // by tick
  std::vector<Event> events;
  Catalog catalog;
};

TEST_F(Replay, PlaysEveryTickAndCollisionOfTheServer) {
  record();
  ReplayPlayer replay_player(path);
  std::vector<Event> seen;
  while (replay_player.step()) {
    ASSERT_TRUE(replay_player.world().state() == truth(replay_player)) << replay_player.tick();
    seen.insert(seen.end(), replay_player.shown().events.begin(),
                replay_player.shown().events.end());
  }
  EXPECT_EQ(replay_player.tick(), 300);
  ASSERT_FALSE(events.empty());
  EXPECT_TRUE(seen == events);
  EXPECT_THAT(recording_warnings(catalog, replay_player), IsEmpty());
}

TEST_F(Replay, ASeekEitherWayGivesTheStateOfPlayingThrough) {
  for (const int physics : {kPhysicsVersion, kPhysicsVersion + 1}) {
    record(300, physics);
    ReplayPlayer replay_player(path);
    std::vector<WorldState> played{replay_player.world().state()};
    while (replay_player.step()) played.push_back(replay_player.world().state());
    Random random(1);
    for (int trial = 0; trial < 100; ++trial) {
      const std::size_t tick = random.below(played.size());
      replay_player.seek(static_cast<Tick>(tick));
      ASSERT_TRUE(replay_player.world().state() == played[tick]) << tick;
      ASSERT_TRUE(replay_player.shown().events.empty());
    }
  }
}

TEST_F(Replay, ASeekReadsTwoSegmentsAtMostHoweverFarItGoes) {
  record(3600);
  ReplayPlayer replay_player(path);
  for (const Tick tick : {3599, 1, 1801, 3000, 31}) {
    const std::size_t before = replay_player.playback().segments_read();
    replay_player.seek(tick);
    EXPECT_LE(replay_player.playback().segments_read() - before, 2U);
    EXPECT_TRUE(replay_player.world().state() == truth(replay_player));
  }
}

TEST_F(Replay, OtherPhysicsIsInterpolatedAndSaidSo) {
  record(100, kPhysicsVersion + 1);
  ReplayPlayer replay_player(path);
  while (replay_player.step()) {
    ASSERT_LT(distance(replay_player.shown().find(kAda)->state.body.position,
                       truth(replay_player).find(kAda)->body.position),
              0.005);
  }
  EXPECT_THAT(recording_warnings(catalog, replay_player), ElementsAre(HasSubstr("other physics")));
}

TEST_F(Replay, SpeedScalesTimeAtAnyFrameRateAndAPauseStopsIt) {
  record();
  for (const double frame : {0.1, 1.0 / 240}) {
    ReplaySession replay(path);
    replay.change_speed(1);
    watch(replay, 1, frame);
    EXPECT_NEAR(replay.seconds(), 2, 1e-9);
    replay.change_speed(-3);
    watch(replay, 2, frame);
    EXPECT_NEAR(replay.seconds(), 2.5, 1e-9);
    EXPECT_FALSE(replay.listen().vehicles.empty());
    replay.toggle_pause();
    watch(replay, 1, frame);
    EXPECT_NEAR(replay.seconds(), 2.5, 1e-9);
    EXPECT_TRUE(replay.listen().vehicles.empty());
  }
}

TEST_F(Replay, StepsATickEitherWayAndPlaysAgainFromTheEnd) {
  record(90);
  ReplaySession replay(path);
  replay.step(false);
  EXPECT_EQ(replay.player().tick(), 0);
  replay.seek(31);
  replay.step(false);
  replay.step(false);
  EXPECT_EQ(replay.player().tick(), 29);
  replay.step(true);
  EXPECT_EQ(replay.player().tick(), 30);
  replay.toggle_pause();
  watch(replay, 2);
  EXPECT_TRUE(replay.paused());
  EXPECT_EQ(replay.player().tick(), 90);
  replay.toggle_pause();
  watch(replay, 0.5);
  EXPECT_NEAR(replay.seconds(), 0.5, 1e-9);
}

TEST_F(Replay, SeekingDoublesNoEffectOrSound) {
  record();
  const Tick crash = events.at(0).tick;
  const auto sprites = [](const ReplaySession& replay) {
    Scene scene{.view = {.eye = looking_at({25, -30, 10}, {25, 0, 0})}};
    replay.effects().add_to(scene, 1);
    return scene.sprites.size();
  };
  ReplaySession replay(path);
  const auto see_the_crash = [&] {
    replay.seek(crash - 10);
    const std::size_t impacts = watch(replay, 0.3);
    return std::pair(impacts, sprites(replay));
  };
  watch(replay, 0.1);
  const auto first = see_the_crash();
  EXPECT_EQ(first.first, 1U);
  EXPECT_GT(first.second, 0U);
  EXPECT_EQ(see_the_crash(), first);
  EXPECT_EQ(see_the_crash(), first);

  // Just after it, its sparks are in the air, but it is not heard again.
  replay.seek(crash + 2);
  EXPECT_GT(sprites(replay), 0U);
  EXPECT_EQ(watch(replay, 0.1), 0U);
}

TEST_F(Replay, FollowsAnyVehicleAndFirstThoseWithDrivers) {
  record();
  ReplaySession replay(path);
  EXPECT_EQ(replay.followed_vehicle(), kAda);
  replay.seek(100);
  EXPECT_THAT(replay.vehicle_list(), ElementsAre(kAda, kTruck, kParked));
  replay.follow_next(false);
  EXPECT_EQ(vehicle_title(catalog, replay.shown(), replay.followed_vehicle()), "Sedan 1");
  replay.follow_next(true);
  replay.follow_next(true);
  EXPECT_THAT(vehicle_title(catalog, replay.shown(), replay.followed_vehicle()),
              testing::Eq("Bo\\x1b  ·  Truck"));

  replay.seek(kTruckJoins - 1);
  EXPECT_EQ(replay.followed_vehicle(), kAda);
  replay.step(true);
  EXPECT_EQ(replay.followed_vehicle(), kTruck);
}

TEST_F(Replay, ADriverWhoLeavesIsNamedAndFollowedUpToTheLastTick) {
  record(kTruckLeaves + 5);
  ReplaySession replay(path);
  replay.set_own_name("Bo\\x1b");
  replay.seek(kTruckLeaves - 1);
  EXPECT_EQ(replay.followed_vehicle(), kTruck);
  replay.seek(kTruckLeaves);
  EXPECT_EQ(replay.followed_vehicle(), kAda);
}

TEST_F(Replay, ACutFilePlaysAsFarAsItGoesAndSaysSo) {
  record();
  ReplayPlayer replay_player(
      folder.write("cut", read_text(path).substr(0, segment_offsets()[4] + 40)));
  EXPECT_EQ(play_out(replay_player).back(), 90);
  EXPECT_THAT(recording_warnings(catalog, replay_player),
              ElementsAre(HasSubstr("cut short, and plays up to 0:01.50")));
}

TEST_F(Replay, ADamagedIndexEndsThePlayThere) {
  record();
  ReplayPlayer replay_player(with_flipped({segment_offsets()[4] + 5}));
  EXPECT_EQ(play_out(replay_player).back(), 90);
  EXPECT_THAT(recording_warnings(catalog, replay_player),
              ElementsAre(HasSubstr("damaged after 0:01.50")));
}

TEST_F(Replay, DamagedSegmentsAreSkippedInBothDirections) {
  record();
  const std::vector<std::size_t> offsets = segment_offsets();
  // Ticks 91 to 120, and 271 to the end.
  const std::string damaged = with_flipped({offsets[4] + 100, offsets[10] + 100});
  ReplayPlayer replay_player(damaged);
  const std::vector<Tick> ticks = play_out(replay_player);
  EXPECT_EQ(ticks.at(91), 126) << "the first state after the damage";
  EXPECT_EQ(ticks.back(), 270);
  EXPECT_THAT(recording_warnings(catalog, replay_player),
              ElementsAre(HasSubstr("damaged at 0:01.51")));

  ReplaySession replay(damaged);
  replay.seek(100);
  EXPECT_EQ(replay.player().tick(), 126);
  replay.step(false);
  EXPECT_EQ(replay.player().tick(), 90);
  replay.seek(300);
  EXPECT_EQ(replay.player().tick(), 270);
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
      ReplayPlayer replay_player(folder.write("mutated", std::string(bytes.begin(), bytes.end())));
      if (play_out(replay_player).size() < states.size()) {
        EXPECT_FALSE(recording_warnings(catalog, replay_player).empty());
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
  EXPECT_THAT([&] { ReplayPlayer(with_flipped({offsets[0] + 30, offsets[1] + 30})); },
              testing::ThrowsMessage<InputError>(HasSubstr("damaged from its first tick")));
}

TEST(FirstFormat, PlaysWithItsDriversNumbered) {
  ReplayPlayer replay_player(source_path("tests/unit/recording/format-1.sbrec"));
  replay_player.seek(150);
  ASSERT_EQ(replay_player.shown().players.size(), 1U);
  EXPECT_EQ(replay_player.shown().players[0].name, "Sedan 1");
}

}  // namespace
}  // namespace switchback::desktop
