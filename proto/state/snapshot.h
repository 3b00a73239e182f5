// What a server tells one client about one tick, in one datagram.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/core/bytes.h"
#include "common/core/tick.h"
#include "proto/state/counters.h"
#include "proto/state/prediction_hash.h"
#include "proto/state/state_delta.h"

namespace switchback {

// A baseline is one of the snapshots before this many.
inline constexpr Sequence kBaselineSpan = 64;
inline constexpr std::size_t kMaxUpdates = 64;
inline constexpr std::size_t kMaxRemovals = 32;
// Those that move with the player's, and those that everyone chases.
inline constexpr std::size_t kMaxExactLinked = 4;
inline constexpr std::size_t kMaxExactShared = 2;
inline constexpr std::size_t kMaxExactVehicles = kMaxExactLinked + kMaxExactShared;

// How the input packets since the last snapshot arrived. Slacks are in ticks, to a sixteenth.
struct InputTiming {
  Tick newest = 0;          // the latest tick that they had an input for
  double slack = 0;         // by which they came early, on average
  double wanted_slack = 0;  // what would cover this link's jitter and loss

  bool operator==(const InputTiming&) const = default;
};

struct SnapshotHeader {
  Sequence sequence = 0;
  Tick tick = 0;
  std::optional<InputTiming> timing;
  // The client's own hash of its vehicle at this tick, if it was right. The exact part then leaves
  // that vehicle out.
  std::optional<PredictionHash> confirmed;

  bool operator==(const SnapshotHeader&) const = default;
};

// A player's seat, and what it controls from there.
struct SeatAssignment {
  std::uint8_t seat = 0;
  // Changes whenever the player takes a seat, even the one that it has just left.
  std::uint8_t seats_taken = 0;
  bool drives = false;
  bool aims = false;
  Tick held_until = 0;  // the steps up to this tick take the vehicle's input as `held`

  bool operator==(const SeatAssignment&) const = default;
  void serialize(auto& ar) {
    ar(field("seat", seat), field("seats_taken", seats_taken), field("drives", drives),
       field("aims", aims), field("held_until", held_until, within(0, 1e15)));
  }
};

// What the client is sent bit for bit, not quantized, so that it predicts without error.
struct ExactPart {
  VehicleId occupied = kNoVehicle;
  VehicleId focus = kNoVehicle;        // the view is around it, unless there is a camera
  std::vector<VehicleState> vehicles;  // the occupied one, those that move with it, and the shared
  SeatAssignment assignment;
  std::optional<Vec3> camera;

  bool operator==(const ExactPart&) const = default;
  void serialize(auto& ar) {
    ar(field("occupied", occupied), field("focus", focus),
       field("vehicles", vehicles, any().at_most(kMaxExactVehicles)),
       field("assignment", assignment), field("camera_m", camera, within(1e7)));
  }
};

// Reuses the memory of `bits`, and of `into`.
void encode_exact_part(const ExactPart& part, BitWriter& bits, Bytes& into);

// Names an update that the client is known to have. That also tells it which vehicle is meant.
struct UpdateReference {
  Sequence sequence = 0;
  std::size_t index = 0;  // among that snapshot's updates
};

// What an update takes besides its delta, at most.
inline constexpr std::size_t kMaxUpdateHeaderBits = 15;

// Writes the parts of one snapshot, which must be given in the order of these functions.
class SnapshotWriter {
 public:
  SnapshotWriter(BitWriter& bits, const SnapshotHeader& header);

  // Sends only the bytes that differ from those of an earlier snapshot, if `old` is not empty.
  void write_exact(ByteView encoded, ByteView old, Sequence old_sequence);
  // The vehicles that the client should forget.
  void write_removals(std::span<const VehicleId> vehicles);
  // Returns false if the snapshot would outgrow `max_size` bytes. It then takes no more updates.
  // A delta with no baseline has no reference.
  bool try_update(const BitWriter& codes, BitRange delta, const UpdateReference* reference,
                  std::size_t max_size);
  // Takes back the updates written since `bit_count` was this. It then takes no more.
  void withdraw(std::size_t bit_count);
  std::size_t bit_count() const { return bits_.bit_count(); }
  ByteView finish();

 private:
  BitWriter& bits_;
  Sequence sequence_;
  Sequence last_age_ = 0;
  std::size_t next_index_ = 0;
  std::size_t update_count_ = 0;
  bool full_ = false;
};

struct Update {
  QuantizedState numbers;
  Precision precision{};
  VehicleState state;  // with the default in each local field
};

struct Snapshot {
  SnapshotHeader header;
  ExactPart exact;
  std::vector<VehicleId> removals;
  std::vector<Update> updates;
  std::size_t update_bits = 0;
};

// Reads one connection's snapshots, and keeps those that later ones may refer to.
class SnapshotReader {
 public:
  // How much of each snapshot is read. With kExactPart, none has removals or updates.
  enum class Depth : std::uint8_t { kWhole, kExactPart };

  // `first` is the tick of the server's `Welcome`.
  SnapshotReader(Tick first, int tick_rate, Depth depth = Depth::kWhole);

  // Whether a snapshot was overtaken by one that has been read, and so is of no more use.
  bool is_stale(ByteView bytes) const;
  // Null if the bytes are stale or malformed, or any state in them breaks a rule. Otherwise valid
  // until the next call.
  Snapshot* read(ByteView bytes);

 private:
  struct StoredUpdate {
    QuantizedState numbers;
    Precision precision{};
  };
  struct StoredSnapshot {
    Sequence sequence = -1;
    Tick tick = 0;
    Bytes exact;
    std::vector<StoredUpdate> updates;
  };

  const StoredSnapshot* find(Sequence age) const;
  void read_header(BitReader& bits);
  void read_exact(BitReader& bits);
  void read_removals(BitReader& bits);
  void read_updates(BitReader& bits);
  void store();

  int tick_rate_;
  Depth depth_;
  Sequence newest_sequence_;
  Tick newest_tick_;
  Snapshot snapshot_;
  Bytes exact_;
  std::array<StoredSnapshot, kBaselineSpan> stored_;
};

}  // namespace switchback
