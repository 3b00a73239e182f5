// The snapshots to one client: what it sees, what it is known to have, and what it gets next.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "common/core/tick_ring.h"
#include "proto/state/input_packet.h"
#include "proto/state/snapshot.h"
#include "server/authority/interest.h"

namespace switchback {

struct SnapshotOrder {
  const StateLog& log;
  const AuthoritySettings& settings;
  const ExactPart& exact;
  Whereabouts focus;
  std::optional<InputTiming> timing;
  std::size_t budget = 0;    // bytes that it should keep within
  std::size_t max_size = 0;  // bytes that it must keep within
};

class SnapshotStream {
 public:
  explicit SnapshotStream(Sequence first);

  Sequence next_sequence() const { return next_; }
  bool sees(VehicleId vehicle) const;
  void acknowledge(const SnapshotAcks& acks);
  // The result lies in `bits`.
  ByteView write(const SnapshotOrder& order, BitWriter& bits);

 private:
  struct Seen {
    VehicleId id = kNoVehicle;
    std::size_t index = 0;  // in the log
    Sequence since = 0;     // the first snapshot of this stay in view
    double priority = 0;    // grows until the vehicle is sent
    Tick acked_tick = -1;
    UpdateReference acked;
    bool exact = false;  // it is in the exact part, and needs no update
  };
  struct Queued {
    Seen* seen = nullptr;
    std::size_t chain = 0;
    double priority = 0;  // the highest in its chain
  };
  struct Removal {
    VehicleId id = kNoVehicle;
    Sequence since = 0;
  };
  struct Sent {
    Tick tick = 0;
    Bytes exact;
    std::vector<VehicleId> updates;
    std::vector<VehicleId> removals;
  };

  void acknowledge(Sequence sequence, const Sent& sent);
  void refresh_view(const SnapshotOrder& order);
  void add_exact_interests(const SnapshotOrder& order);
  void queue_updates(const SnapshotOrder& order);
  void write_updates(const SnapshotOrder& order, std::size_t limit, SnapshotWriter& writer,
                     Sent& sent);

  Sequence next_;
  Sequence acked_ = -1;
  TickRing<Sent> sent_;
  std::vector<Seen> seen_;  // in order of id
  std::vector<VehicleId> seen_ids_;
  std::vector<Removal> removals_;  // repeated until acknowledged

  // Kept only so that a snapshot allocates nothing.
  std::vector<Interest> interests_;
  std::vector<Seen> next_seen_;
  std::vector<Queued> queue_;
};

}  // namespace switchback
