// Pins the bits of the physics. A scene is a recording's content, commands and inputs, so neither
// the shipped assets nor the AI can change it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "common/content/toml/field_types.h"
#include "common/sim/world.h"
#include "proto/archive/state_hash.h"
#include "proto/recording/reader.h"
#include "tests/release/release_files.h"

namespace switchback {
namespace {

// Of every tick's state, by physics version. A row never changes: if a test fails here, either undo
// the change of bits, or raise kPhysicsVersion and add a row.
std::map<std::string, std::uint64_t> pinned_hashes(int version) {
  const std::map<int, std::map<std::string, std::uint64_t>> rows{
      {2,
       {{"kinds", 0x1c085247c5177b55},
        {"gear", 0xa6feaa5c4ee654ed},
        {"contacts", 0xcda960db505cbd14},
        {"race", 0xabc41ee6a2d332ef},
        {"derby", 0x2adca9c1571fe4b1}}},
      {3,
       {{"kinds", 0xdd89a1749ed85bb5},
        {"gear", 0x28201e993879e506},
        {"contacts", 0x87f7afa6bbda4996},
        {"race", 0xe1a7ce546cdd0ddf},
        {"derby", 0x85868bfa8846003b}}},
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

// A car shoves 18 stacked crates (the pile solver), two crash head on (the row solver), a truck
// with a trailer hits a wall (Bullet's solver), and dropped bodies come to rest on terrain and on a
// mesh.
TEST(PinnedPhysics, EveryContactSolverStepsToTheSameBits) {
  EXPECT_THAT(simulate("contacts"), IsSupersetOf({"collision", "hitch", "sleep"}));
}

TEST(PinnedPhysics, MatchesStepToTheSameBits) {
  EXPECT_THAT(simulate("race"), IsSupersetOf({"wheeled", "rail"}));
  EXPECT_THAT(simulate("derby"), IsSupersetOf({"wheeled"}));
}

}  // namespace
}  // namespace switchback
