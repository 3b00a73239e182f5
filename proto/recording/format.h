// What a recording holds. The manual gives the layout of the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/tick.h"
#include "common/vehicle/input.h"
#include "common/world/command.h"
#include "common/world/world_state.h"
#include "proto/values/value_changes.h"

namespace switchback {

struct RecordingHeader {
  std::string product_version;
  int physics_version = 0;
  int tick_rate = kDefaultTickRate;

  void serialize(auto& ar) {
    ar(field("product_version", product_version, any().at_most(64)),
       field("physics_version", physics_version),
       field("tick_rate", tick_rate, within(kMinTickRate, kMaxTickRate)));
  }
};

struct RecordedInput {
  VehicleId vehicle = kNoVehicle;
  Input input;

  bool operator==(const RecordedInput&) const = default;
  void serialize(auto& ar) { ar(field("vehicle", vehicle), field("input", input)); }
};

// Someone in a vehicle: a player in any seat, or one of the server's own drivers.
struct RecordedDriver {
  VehicleId vehicle = kNoVehicle;
  std::string name;

  bool operator==(const RecordedDriver&) const = default;
  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("name", name, any().at_most(64)));
  }
};

// Giving the commands and then the inputs to the state before, and stepping, gives this tick's.
struct RecordedTick {
  std::vector<Command> commands;
  std::vector<RecordedInput> inputs;
  std::uint64_t hash = 0;           // of the state after the step
  std::optional<WorldState> state;  // about ten times a second, and at the end of each segment
  // At the end of each segment, if the writer was told.
  std::optional<std::vector<RecordedDriver>> drivers;
  // Of game values. The first tick of a segment has them all.
  std::vector<ValueChange> values;
  // But catalogs are large and seldom change, so that tick may name an earlier one that has them.
  std::optional<Tick> catalogs_tick;

  void serialize(auto& ar) {
    ar(field("commands", commands, any().at_most(4 * kMaxVehicles)),
       field("inputs", inputs, any().at_most(kMaxVehicles)), field("hash", hash),
       field("state", state), field("drivers", drivers, any().at_most(2 * kMaxVehicles)),
       field("values", values, any().at_most(2 * kMaxValuesSize / kMaxValueNameSize)),
       field("catalogs_tick", catalogs_tick));
  }
};

inline bool is_of_catalog(const ValueChange& change) { return change.owner == kOfCatalogs; }

namespace recording {

inline constexpr std::string_view kMagic = "SBRC";
inline constexpr std::uint8_t kVersion = 2;

// A chunk is one of these, a size in 4 bytes, and that many bytes.
enum class Chunk : std::uint8_t { kHeader = 1, kLevel, kModel, kSegment, kEnd };
inline constexpr std::size_t kChunkHeadSize = 5;
// A segment starts with its first tick in 8 bytes and its count of ticks in 2.
inline constexpr std::size_t kSegmentHeadSize = 10;
inline constexpr std::size_t kMaxSegmentSize = std::size_t{64} << 20;  // before compression

}  // namespace recording
}  // namespace switchback
