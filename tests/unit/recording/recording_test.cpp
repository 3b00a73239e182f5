#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include "common/content/load.h"
#include "common/sim/physics_version.h"
#include "common/sim/world.h"
#include "proto/content/blob.h"
#include "proto/recording/playback.h"
#include "proto/recording/recorder.h"
#include "server/tools/lab/replay.h"
#include "tests/support/process/files.h"
#include "tests/unit/formats/damage.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Tick kTicks = 200;
constexpr VehicleId kFirst{1};

class Recorded : public testing::Test {
 protected:
  // Two cars meet head on. The second joins late, as a model that is added during the run.
  bool record(
      const std::string& to, int physics_version = kPhysicsVersion,
      const std::function<void(World&)>& meddle = [](World&) {}) {
    const auto level = std::make_shared<Level>(
        Level{.name = "Flat", .surfaces = {{}}, .terrain = plane_grid({500, 500})});
    World world(level);
    Recorder recorder(to, {"test", physics_version, world.tick_rate()}, pack_level(*level), false);
    const auto add_model = [&](const std::string& name) {
      recorder.add_model(pack_vehicle(load_vehicle(name)));
      return world.add_model(load_vehicle(name));
    };
    world.apply(Spawn{kFirst, add_model("sedan"), {.speed = 10}});
    recorder.add_tick(states.emplace_back(world.state()));
    for (Tick tick = 1; tick <= kTicks; ++tick) {
      std::vector<Command> commands;
      if (tick == 40) {
        commands = {{tick, Spawn{VehicleId{2}, add_model("truck"), {{45, 0}, 3.14, 10}}}};
        world.apply(commands[0].change);
      }
      const RecordedInput input{kFirst, {.throttle = 1, .steer = tick % 50 < 25 ? 0.02F : -0.02F}};
      world.set_input(input.vehicle, input.input);
      meddle(world);
      world.step();
      recorder.add_tick(states.emplace_back(world.state()), commands, {&input, 1});
    }
    return recorder.finish();
  }

  std::string rewrite(ByteView bytes) const {
    return folder.write("changed", std::string(bytes.begin(), bytes.end()));
  }
  Bytes contents() const {
    const std::string text = read_text(path);
    return {text.begin(), text.end()};
  }

  TemporaryDirectory folder;
  std::string path = folder.path("run");
  std::vector<WorldState> states;  // by tick
};

TEST_F(Recorded, SimulatesAgainToTheSameBitsThroughACrash) {
  ASSERT_TRUE(record(path));
  ASSERT_LT(states.back().vehicles[0].body.velocity.x, 5) << "they crashed";
  const ReplayResult result = replay(path, true);
  EXPECT_TRUE(result.agrees);
  EXPECT_THAT(result.report, HasSubstr("ticks: 0 to 200 (3.33 s at 60 Hz)\n"));
  EXPECT_THAT(result.report, HasSubstr("models: Sedan, Truck"));
}

TEST_F(Recorded, VerifyingNamesTheFirstTickThatDiffers) {
  record(path, kPhysicsVersion, [](World& world) {
    VehicleState car = *world.find(kFirst);
    car.body.position.y += world.tick() == 76 ? 1e-12 : 0;
    world.put(car);
  });
  const ReplayResult result = replay(path, true);
  EXPECT_FALSE(result.agrees);
  EXPECT_THAT(result.report, HasSubstr("first differs at tick 77\n"));
}

TEST_F(Recorded, AnotherPhysicsVersionIsNamedAndStillPlays) {
  record(path, kPhysicsVersion + 1);
  EXPECT_THAT(replay(path, true).report, HasSubstr("the physics version differs"));
  EXPECT_TRUE(replay(path, false).agrees);
  const Recording recording(path);
  EXPECT_TRUE(Playback(recording).at(1e9) == states.back());
}

TEST_F(Recorded, PlaybackSeeksAnywhereAndStaysOnThePath) {
  record(path);
  const Recording recording(path);
  Playback playback(recording);
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t tick = random.below(100);  // before the crash
    const Vec3 truth = mix(states[tick].vehicles[0].body.position,
                           states[tick + 1].vehicles[0].body.position, 0.5);
    const WorldState shown = playback.at(static_cast<double>(tick) + 0.5);
    ASSERT_LT(distance(shown.vehicles.at(0).body.position, truth), 0.005) << tick;
  }
  EXPECT_TRUE(playback.at(-5) == states.front());
}

TEST_F(Recorded, AFileCutAnywherePlaysToItsLastWholeHalfSecond) {
  record(path);
  const Bytes whole = contents();
  std::vector<Tick> ends;
  for (std::size_t size = 0; size < whole.size(); size += 61) {
    try {
      const Recording recording(rewrite(ByteView(whole).first(size)));
      ASSERT_FALSE(recording.complete());
      if (!ends.empty() && ends.back() == recording.last_tick()) continue;
      ends.push_back(recording.last_tick());
      ASSERT_TRUE(replay(recording.path(), true).agrees);
    } catch (const InputError&) {
      ASSERT_TRUE(ends.empty()) << size;
    }
  }
  EXPECT_THAT(ends, testing::IsSupersetOf({0, 30, 60, 90, 120, 150, 180}));
}

TEST_F(Recorded, AMutatedFileIsRefusedOrGivesOnlyTrueStates) {
  record(path);
  const Bytes whole = contents();
  Random random(2);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    try {
      const Recording recording(rewrite(mutated(whole, random)));
      for (std::size_t i = 0; i < recording.segment_count(); ++i) {
        const WorldState state = recording.read_segment(i).back().state.value_or(WorldState{});
        ASSERT_TRUE(state == states.at(static_cast<std::size_t>(state.tick)));
      }
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), HasSubstr("changed: "));
      ++refused;
    }
  }
  EXPECT_GT(refused, 200);
}

TEST_F(Recorded, AnUnknownChunkIsPassedOverAndALaterFormatIsNamed) {
  record(path);
  Bytes bytes = contents();
  bytes.insert(bytes.begin() + 5, {99, 2, 0, 0, 0, 7, 7});
  EXPECT_TRUE(replay(rewrite(bytes), true).agrees);
  bytes[4] = 3;
  EXPECT_THAT([&] { replay(rewrite(bytes), false); },
              ThrowsMessage<InputError>(HasSubstr("format version 3")));
  EXPECT_THAT([&] { replay(rewrite({}), false); },
              ThrowsMessage<InputError>(HasSubstr("not a Switchback recording")));
}

TEST_F(Recorded, AFullDiskStopsTheRecordingAndNotTheRun) {
  EXPECT_FALSE(record("/dev/full"));
  EXPECT_EQ(states.back().tick, kTicks);
}

// Written by Switchback 0.1.0. Never replace it: every later version must still read it.
TEST(FirstFormat, StillPlays) {
  const Recording recording(source_path("tests/unit/recording/format-1.sbrec"));
  const WorldState last = Playback(recording).at(1e9);
  EXPECT_EQ(recording.level()->name, "Flat");
  EXPECT_EQ(recording.models()[0].name, "Sedan");
  EXPECT_EQ(last.tick, 200);
  ASSERT_EQ(last.vehicles.size(), 2);
  EXPECT_GT(last.vehicles[0].body.position.x, 10);
}

}  // namespace
}  // namespace switchback
