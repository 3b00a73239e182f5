// Pins the bits of the physics. A scene is a recording's content, commands and inputs, so neither
// the shipped assets nor the AI can change it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <map>
#include <set>

#include "common/content/toml/field_types.h"
#include "common/sim/physics_version.h"
#include "common/sim/world.h"
#include "proto/archive/state_hash.h"
#include "proto/recording/reader.h"
#include "tests/release/release_files.h"

namespace switchback {
namespace {

// Of every tick's state, by physics version. A row never changes: if a test fails here, either undo
// the change of bits, or raise kPhysicsVersion and add a row. Row 2 is of the hashes in the files,
// which release 0.1.0 took of the fields by position.
std::map<std::string, std::uint64_t> pinned_hashes(int version) {
  const std::map<int, std::map<std::string, std::uint64_t>> rows{
      {2,
       {{"kinds", 0x1c085247c5177b55},
        {"gear", 0xa6feaa5c4ee654ed},
        {"contacts", 0xcda960db505cbd14},
        {"race", 0xabc41ee6a2d332ef},
        {"derby", 0x2adca9c1571fe4b1}}},
      {4,
       {{"kinds", 0x79c7127b7ec455b6},
        {"gear", 0x0e86a154388515e9},
        {"contacts", 0x2be4cf3a5f764b24},
        {"race", 0x2148b84c0afa217d},
        {"derby", 0x3c70f55aa8d3664d}}},
  };
  return rows.contains(version) ? rows.at(version) : std::map<std::string, std::uint64_t>{};
}

using Features = std::set<std::string>;

void note_features(const World& world, const VehicleState& vehicle, Features& seen) {
  const auto note = [&](bool happens, const char* name) {
    if (happens) seen.insert(name);
  };
  seen.emplace(kind_name(world.params(vehicle.model)));
  note(vehicle.asleep, "sleep");
  note(vehicle.rail.has_value(), "rail");
  note(vehicle.flip_time_left > 0, "flip");
  note(vehicle.turret.yaw != 0, "aim");
  note(vehicle.condition && vehicle.condition->damage > 0, "damage");
  note(vehicle.chassis_touching && vehicle.body.frame().axes.up.z < 0.5, "overturned");
  note(vehicle.tow.tug != kNoVehicle, vehicle.tow.link == TowLink::kRope ? "rope" : "hitch");
  for (const ArmState& arm : vehicle.arms) {
    if (!arm.hold) continue;
    note(arm.closing, "claw");
    note(arm.hold->turn_left > 0, "turned load");
    note(arm.hold->winching, "winch");
  }
}

// Checks the scene's hash, and returns what happened in it.
Features simulate(const std::string& scene) {
  const Recording recording(released(scene + ".sbrec"));
  World world(recording.level(), recording.header().tick_rate);
  for (const VehicleParams& model : recording.models()) world.add_model(model);
  world.restore(recording.read_segment(0).back().state.value());
  Features seen;
  std::uint64_t hash = 0;
  std::uint64_t recorded_hash = 0;
  for (std::size_t i = 1; i < recording.segment_count(); ++i) {
    for (const RecordedTick& tick : recording.read_segment(i)) {
      for (const Command& command : tick.commands) world.apply(command.change);
      for (const auto& [vehicle, input] : tick.inputs) world.set_input(vehicle, input);
      world.step();
      hash = 31 * hash + state_hash(world.state());
      recorded_hash = 31 * recorded_hash + tick.hash;
      for (const VehicleState& vehicle : world.state().vehicles)
        note_features(world, vehicle, seen);
      for (const Event& event : world.events())
        seen.emplace(enum_names(event.type)[number_of(event.type)]);
    }
  }
  EXPECT_EQ(hash, pinned_hashes(kPhysicsVersion)[scene])
      << scene << " gives 0x" << std::hex << hash;
  EXPECT_EQ(recorded_hash, pinned_hashes(recording.header().physics_version)[scene]) << scene;
  return seen;
}

using testing::IsSupersetOf;

// On hills, a ramp, a moving deck and waves.
TEST(PinnedPhysics, EveryKindStepsToTheSameBits) {
  const Features seen = simulate("kinds");
  EXPECT_THAT(seen, IsSupersetOf({"hitch", "aim", "sleep"}));
  const KindParams any_kind;
  for (const std::string_view kind : alternative_names(any_kind)) {
    EXPECT_TRUE(seen.contains(std::string(kind))) << "no pinned scene has a " << kind;
  }
}

TEST(PinnedPhysics, EveryPieceOfGearStepsToTheSameBits) {
  EXPECT_THAT(simulate("gear"),
              IsSupersetOf({"rope", "rail", "claw", "turned load", "stab", "winch", "shot",
                            "damage", "wreck", "overturned", "flip"}));
}

// A car shoves 18 stacked crates (a pile-up), two crash head on (a small island), a truck
// with a trailer hits a wall (Bullet's solver), and dropped bodies come to rest on terrain and on a
// mesh.
TEST(PinnedPhysics, EveryContactSolverStepsToTheSameBits) {
  EXPECT_THAT(simulate("contacts"), IsSupersetOf({"collision", "hitch", "sleep"}));
}

TEST(PinnedPhysics, MatchesStepToTheSameBits) {
  EXPECT_THAT(simulate("race"), IsSupersetOf({"wheeled", "rail"}));
  EXPECT_THAT(simulate("derby"), IsSupersetOf({"wheeled"}));
}

TEST(PinnedPhysics, ThisBuildFindsItsArithmeticRight) {
  EXPECT_EQ(physics_version(), kPhysicsVersion);
}

// In a new process, which has not checked yet.
TEST(PinnedPhysicsDeathTest, OtherRoundingIsFoundAndSaid) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto check_rounding_up = [] {
    std::fesetround(FE_UPWARD);
    const int version = physics_version();
    std::_Exit(version != kPhysicsVersion && version % kPhysicsVersionRange == kPhysicsVersion);
  };
  EXPECT_EXIT(check_rounding_up(), testing::ExitedWithCode(1), "gives other bits");
}

TEST(StateHash, TellsFieldsAndElementsApartByNameAndPosition) {
  EXPECT_NE(state_hash(VehicleState{.still_time = 1}), state_hash(VehicleState{.air_time = 1}));
  EXPECT_NE(state_hash(VehicleState{.rail = RailState{}}), state_hash(VehicleState{}));
  EXPECT_NE(state_hash(VehicleState{.tow = {.force = {1, 0, 0}}}),
            state_hash(VehicleState{.tow = {.force = {0, 1, 0}}}));
  EXPECT_NE(state_hash(VehicleState{.air_time = -0.0F}), state_hash(VehicleState{}));
}

// The values were taken while each of these states still matched its recorded hash.
TEST(Released, EveryStoredStateIsReadWhole) {
  const std::map<std::string, std::uint64_t> pinned{
      {"kinds", 0xbf854793b06702f2},    {"gear", 0x2aff604fd1a1e2a9},
      {"contacts", 0x5dda2b21a581d28c}, {"race", 0x5f0a8424f1c7e736},
      {"derby", 0xe9d26866224f4de3},    {"free", 0x288b5a914366e59a},
      {"salvage", 0xfe7f1a7c54c05886}};
  for (const auto& [scene, expected] : pinned) {
    const Recording recording(released(scene + ".sbrec"));
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < recording.segment_count(); ++i) {
      for (const RecordedTick& tick : recording.read_segment(i)) {
        if (tick.state) hash = 31 * hash + state_hash(*tick.state);
      }
    }
    EXPECT_EQ(hash, expected) << scene << " stores 0x" << std::hex << hash;
  }
}

}  // namespace
}  // namespace switchback
