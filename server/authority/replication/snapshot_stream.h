// The snapshots to one client: what it sees, what it is known to have, and what it gets next.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "common/core/inline_vector.h"
#include "common/core/tick_ring.h"
#include "proto/state/input_packet.h"
#include "proto/state/snapshot.h"
#include "server/authority/replication/delta_cache.h"
#include "server/authority/replication/interest.h"

namespace switchback {

using ExactIds = InlineVector<VehicleId, kMaxExactVehicles>;

struct SnapshotRequest {
  const StateHistory& history;
  const AuthoritySettings& settings;
  const ExactPart& exact;
  std::optional<PredictionHash> confirmed;  // see `SnapshotHeader`
  VehicleLocation focus;
  std::optional<InputTiming> timing;
  bool simulates_all = false;
  int rate = 0;              // snapshots a second, at present
  std::size_t budget = 0;    // bytes that it should keep within
  std::size_t max_size = 0;  // bytes that it must keep within
};

class SnapshotStream {
 public:
  struct Scratch;

  SnapshotStream(Sequence first, const InterestSettings& interest);

  Sequence next_sequence() const { return next_; }
  // In order of id.
  std::span<const VehicleId> view() const { return view_ids_; }
  // Only noted until the next snapshot, which has to fetch the view from memory in any case.
  void acknowledge(const SnapshotAcks& acks);
  // Asks memory for what `write` will need.
  void prefetch() const;
  // The result lies in the scratch.
  ByteView write(const SnapshotRequest& request, Scratch& scratch);

 private:
  struct InView {
    VehicleId id = kNoVehicle;
    std::uint32_t index = 0;  // in the history
    Sequence since = 0;       // the first snapshot of this stay in view
    double weight = 0;
    double priority = 0;  // grows by the weight until the vehicle is sent
    Tick acked_tick = -1;
    UpdateReference acked;
    Precision acked_precision{};
    Precision precision{};  // that is enough while it moves
    bool exact = false;     // it is in the exact part, and needs no update
  };
  struct Queued {
    InView* seen = nullptr;
    std::size_t chain = 0;
    double priority = 0;  // the highest in its chain
    DeltaKey key;
    BitRange delta;  // if it has been looked up
  };
  struct Removal {
    VehicleId id = kNoVehicle;
    Sequence since = 0;
  };
  struct SentUpdate {
    VehicleId id = kNoVehicle;
    std::uint16_t place = 0;  // in `view_` at the time, where it mostly still is
    Precision precision{};
  };
  struct Sent {
    Tick tick = 0;
    Bytes exact;
    bool confirmed = false;
    InlineVector<SentUpdate, kMaxUpdates> updates;
    InlineVector<VehicleId, kMaxRemovals> removals;
  };

  void apply_acks();
  void acknowledge(Sequence sequence, const Sent& sent);
  InView* find_in_view(const SentUpdate& update);
  // Returns false if one of those in view has gone.
  bool update_indices(const StateHistory& history);
  bool needs_new_view(const SnapshotRequest& request) const;
  void choose_view(const SnapshotRequest& request, Scratch& scratch);
  DeltaKey key_of(const StateHistory& history, const InView& seen) const;
  void queue_updates(const StateHistory& history, std::vector<Queued>& queue);
  static bool all_fit(const StateHistory& history, std::size_t room, Scratch& scratch);
  static void rank(std::vector<Queued>& queue);
  void write_updates(const StateHistory& history, std::size_t limit, SnapshotWriter& writer,
                     Sent& sent, Scratch& scratch);

  Sequence next_;
  Sequence acked_ = -1;
  Sequence acked_unconfirmed_ = -1;  // the newest whose exact part left no vehicle out
  SnapshotAcks acks_;
  TickRing<Sent> sent_;
  std::vector<InView> view_;  // in order of id
  std::vector<VehicleId> view_ids_;
  std::vector<Removal> removals_;  // repeated until acknowledged
  double horizon_ = kNoHorizon;
  Tick last_tick_ = -1;  // of a snapshot
  // As they were when the view was chosen.
  VehicleLocation focus_;
  ExactIds exact_ids_;
};

// What a thread reuses from one snapshot to the next. None of it changes their bytes.
struct SnapshotStream::Scratch {
  // Before each tick's first snapshot.
  void prepare(const StateHistory& history);

  BitWriter bits;
  DeltaCache deltas;
  std::vector<Interest> interests;
  std::vector<InView> seen;
  std::vector<Queued> queue;
};

}  // namespace switchback
