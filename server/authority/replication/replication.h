// What the server sends to its clients: snapshots, events, game values and reliable messages, all
// within one budget for each client.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/core/prefetch.h"
#include "common/core/sorted_table.h"
#include "common/net/transport.h"
#include "proto/messages/messages.h"
#include "proto/values/game_values.h"
#include "server/authority/replication/content_server.h"
#include "server/authority/replication/event_index.h"
#include "server/authority/replication/round_trip_timer.h"
#include "server/authority/replication/snapshot_phases.h"
#include "server/authority/replication/snapshot_stream.h"
#include "server/authority/simulation/simulation.h"

namespace switchback {

// Where a player sees the world from.
struct Viewpoint {
  VehicleId vehicle = kNoVehicle;  // that it sits in
  std::optional<Vec3> camera;      // nothing for a spectator who watches a vehicle
  VehicleId watched = kNoVehicle;

  VehicleId subject() const { return vehicle != kNoVehicle ? vehicle : watched; }
};

class Replication {
 public:
  Replication(Transport& transport, const Simulation& simulation, const AuthoritySettings& settings,
              AuthorityStatistics& statistics);

  ContentServer& content() { return content_; }
  const ContentServer& content() const { return content_; }
  GameValues& values() { return values_; }
  const GameValues& values() const { return values_; }
  std::span<const GameValues::Addressed> value_changes() const { return value_changes_; }
  void limit_snapshot_rate(int rate);
  bool send_exactly(VehicleId vehicle, bool exactly);
  // Gives clients the blob of the next model, now and as they join.
  void add_model(Bytes blob);

  // A client gets reliable messages from when it is added, and snapshots once it has been started.
  void add_client(PeerId peer, std::uint32_t player);
  void start_client(PeerId peer) { clients_.at(peer).started = true; }
  void set_simulates_all(PeerId peer, bool all) { clients_.at(peer).simulates_all = all; }
  void remove_client(PeerId peer);
  void prefetch_client(PeerId peer) const { prefetch_object(clients_.find(peer)); }
  Sequence next_sequence(PeerId peer) const { return clients_.at(peer).snapshots.next_sequence(); }
  // Returns a round trip in seconds, about once a second.
  std::optional<double> acknowledge(PeerId peer, const SnapshotAcks& acks, double now);
  std::optional<double> round_trip(PeerId peer) const {
    return clients_.at(peer).round_trip.seconds();
  }

  // Both are reliable. A peer that is no client may be sent one too, but kNoPeer gets nothing.
  void send(PeerId peer, const ServerMessage& message);
  void broadcast(const ServerMessage& message);

  // The stages after a step, in order. The second is for each client, and returns whether its
  // snapshot is due. If so, the third follows.
  void collect_changes();
  bool send_changes(PeerId peer, const Viewpoint& view);
  void queue_snapshot(PeerId peer, const Viewpoint& view, const SeatAssignment& seat,
                      const std::optional<InputTiming>& timing,
                      std::optional<PredictionHash> predicted);
  // For any vehicle whose driver has sent one.
  void announce(const UpcomingChange& change) { upcoming_.push_back(change); }
  void send_snapshots(double now);

 private:
  struct Client {
    std::uint32_t player = 0;
    bool started = false;
    bool simulates_all = false;
    int phase = 0;  // staggers its snapshots
    std::size_t reliable_bytes_owed =
        0;  // bytes of reliable messages, to come out of its next snapshots
    std::optional<VehicleId> subject;  // as of the last tick; see `value_messages`
    std::vector<Event> events;         // to go with its next snapshot
    RoundTripTimer round_trip;
    SnapshotStream snapshots;
  };
  struct PendingSnapshot {
    PeerId peer = kNoPeer;
    Client* client = nullptr;
    Viewpoint view;
    SeatAssignment seat;
    std::optional<InputTiming> timing;
    std::optional<PredictionHash> predicted;
    std::size_t budget = 0;  // bytes
  };
  // Where one thread writes snapshots. No two share a cache line.
  struct alignas(64) SnapshotScratch {
    SnapshotStream::Scratch stream;
    std::vector<std::uint32_t> linked;
    ExactPart exact;
    Bytes exact_bytes;
  };

  void regroup_clients();
  ByteView encoded(const ServerMessage& message);
  void send_bytes(PeerId peer, Client* client, ByteView bytes);
  std::size_t take_budget(Client& client);
  void make_exact_part(const PendingSnapshot& pending, VehicleId focus, std::size_t max_size,
                       SnapshotScratch& scratch) const;
  ByteView write_snapshot(const PendingSnapshot& pending, std::size_t max_size,
                          SnapshotScratch& scratch) const;

  Transport& transport_;
  const Simulation& simulation_;
  const World& world_;
  const AuthoritySettings& settings_;
  AuthorityStatistics& statistics_;
  ContentServer content_;
  std::vector<VehicleId> shared_exact_;
  GameValues values_;
  std::vector<GameValues::Addressed> value_changes_;  // of the last tick
  StateHistory history_;
  EventIndex events_;
  SortedTable<PeerId, Client> clients_;
  int snapshot_rate_;  // lower under overload
  int next_phase_;

  // Kept so that a steady tick allocates nothing.
  BitWriter bits_;
  std::vector<PlacedPhase> placed_;
  std::vector<PendingSnapshot> pending_;
  std::vector<Bytes> written_;  // one for each of those, and any to spare
  std::vector<UpcomingChange> upcoming_;
  std::vector<SnapshotScratch> scratches_;
};

}  // namespace switchback
