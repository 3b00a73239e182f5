#include "server/authority/replication/replication.h"

#include <algorithm>
#include <utility>

#include "common/core/assert.h"
#include "common/core/random.h"
#include "common/platform/task_scheduler.h"
#include "proto/archive/bit_archive.h"
#include "proto/values/hud.h"
#include "server/authority/replication/value_feed.h"

namespace switchback {
namespace {

constexpr double kBytesPerKilobit = 125;
// For each snapshot. A pile-up makes more than anyone could tell apart.
constexpr std::size_t kMaxEvents = 8;
// Bytes of a datagram that the exact part leaves for the header, removals and some updates.
constexpr std::size_t kRoomBesideExact = 256;

bool may_watch(const GameValues& values, std::uint32_t player, const VehicleState& vehicle) {
  if (!vehicle.is_wrecked()) return false;
  for (const ValueOwner owner : {of_player(player), of_vehicle(vehicle.id), kOfWorld}) {
    if (const auto hint = values.read<hud::WreckHint>(owner)) return hint->may_watch;
  }
  return false;
}

// The player's vehicle, else its camera, else the vehicle that it watches, else any, else the
// level's center.
VehicleLocation focus_of(const World& world, const Viewpoint& view) {
  const VehicleState* vehicle = world.find(view.vehicle);
  if (vehicle == nullptr && view.camera) return {.position = *view.camera};
  if (vehicle == nullptr) vehicle = world.find(view.watched);
  if (vehicle == nullptr && !world.state().vehicles.empty())
    vehicle = world.state().vehicles.data();
  if (vehicle == nullptr) return {};
  return {
      .id = vehicle->id, .position = vehicle->body.position, .velocity = vehicle->body.velocity};
}

}  // namespace

Replication::Replication(Transport& transport, const Simulation& simulation,
                         const AuthoritySettings& settings, AuthorityStatistics& statistics)
    : transport_(transport),
      simulation_(simulation),
      world_(simulation.world()),
      settings_(settings),
      statistics_(statistics),
      content_(transport, settings.content_kbits * kBytesPerKilobit / settings.tick_rate),
      history_(settings.tick_rate),
      snapshot_rate_(settings.snapshot_rate),
      next_phase_(static_cast<int>(Random(settings.seed).below(settings.tick_rate))) {
  SB_ASSERT(settings.snapshot_rate >= 1 && settings.snapshot_rate <= settings.tick_rate);
}

void Replication::limit_snapshot_rate(int rate) {
  snapshot_rate_ = std::clamp(rate, 1, settings_.snapshot_rate);
}

bool Replication::send_exactly(VehicleId vehicle, bool exactly) {
  std::erase_if(shared_exact_,
                [&](VehicleId id) { return id == vehicle || world_.find(id) == nullptr; });
  if (exactly && shared_exact_.size() == kMaxExactShared) return false;
  if (exactly) shared_exact_.push_back(vehicle);
  return true;
}

void Replication::add_model(Bytes blob) {
  for (ByteView rest = blob; !rest.empty();) {
    const ByteView piece = rest.first(std::min(rest.size(), NewModel::kMaxSize));
    rest = rest.subspan(piece.size());
    broadcast(NewModel{{piece.begin(), piece.end()}, !rest.empty()});
  }
  content_.add(std::move(blob));
}

void Replication::add_client(PeerId peer, std::uint32_t player) {
  SB_ASSERT(!clients_.contains(peer));
  next_phase_ = (next_phase_ + 1) % settings_.tick_rate;
  clients_.emplace(peer, Client{.player = player,
                                .phase = next_phase_,
                                .snapshots = SnapshotStream(world_.tick(), settings_.interest)});
}

void Replication::remove_client(PeerId peer) {
  SB_ASSERT(pending_.empty());
  clients_.erase(peer);
  content_.cancel(peer);
}

std::optional<double> Replication::acknowledge(PeerId peer, const SnapshotAcks& acks, double now) {
  Client& client = clients_.at(peer);
  client.snapshots.acknowledge(acks);
  return client.round_trip.on_acks(acks, now) ? client.round_trip.seconds() : std::nullopt;
}

// As `encode_message`, but in memory that is reused.
ByteView Replication::encoded(const ServerMessage& message) {
  bits_.clear();
  write_value(bits_, message);
  return bits_.bytes();
}

void Replication::send_bytes(PeerId peer, Client* client, ByteView bytes) {
  transport_.send(peer, Channel::kMessages, bytes);
  if (client != nullptr && client->started)
    client->reliable_bytes_owed += bytes.size() + transport_.overhead();
}

void Replication::send(PeerId peer, const ServerMessage& message) {
  if (peer != kNoPeer) send_bytes(peer, clients_.find(peer), encoded(message));
}

void Replication::broadcast(const ServerMessage& message) {
  const ByteView bytes = encoded(message);
  for (auto& [peer, client] : clients_.entries()) send_bytes(peer, &client, bytes);
}

void Replication::collect_changes() {
  value_changes_ = values_.take_changes();
  events_.rebuild(world_.events());
  if (clients_.size() >= kLeastCrowd && world_.tick() % settings_.tick_rate == 0) regroup_clients();
}

void Replication::regroup_clients() {
  placed_.clear();
  for (auto& [peer, client] : clients_.entries()) {
    if (const VehicleState* subject = world_.find(client.subject.value_or(kNoVehicle)))
      placed_.push_back({subject->body.position.xy(), &client.phase});
  }
  assign_phases_by_place(placed_, settings_.tick_rate, snapshot_rate_);
}

bool Replication::send_changes(PeerId peer, const Viewpoint& view) {
  Client& client = clients_.at(peer);
  const auto last_subject = std::exchange(client.subject, view.subject());
  for (ValueChanges& message :
       value_messages(values_, value_changes_, client.player, view.subject(), last_subject))
    send_bytes(peer, &client, encoded(std::move(message)));
  if (!client.started) return false;
  if (!world_.events().empty()) {
    client.events.reserve(kMaxEvents);
    events_.add_own(view.vehicle, kMaxListSize, client.events);
    events_.add_in_view(client.snapshots.view(), view.vehicle, kMaxEvents, client.events);
  }
  // This spreads the clients evenly over the ticks between two snapshots.
  const Tick turn = (world_.tick() + client.phase) % settings_.tick_rate;
  return turn * snapshot_rate_ % settings_.tick_rate < snapshot_rate_;
}

void Replication::queue_snapshot(PeerId peer, const Viewpoint& view, const SeatAssignment& seat,
                                 const std::optional<InputTiming>& timing,
                                 std::optional<PredictionHash> predicted) {
  Client& client = clients_.at(peer);
  if (!client.events.empty()) {
    // The list is lent to the message, so that neither allocates.
    ServerMessage message = Events{std::move(client.events)};
    send_bytes(peer, &client, encoded(message));
    client.events = std::move(std::get<Events>(message).events);
    client.events.clear();
  }
  pending_.push_back({peer, &client, view, seat, timing, predicted, take_budget(client)});
}

// What is left for the snapshot itself, of the client's bytes for one interval.
std::size_t Replication::take_budget(Client& client) {
  const auto share =
      static_cast<std::size_t>(settings_.client_kbits * kBytesPerKilobit / settings_.snapshot_rate);
  const std::size_t repaid = std::min(client.reliable_bytes_owed, share / 4);
  client.reliable_bytes_owed = std::min(client.reliable_bytes_owed - repaid, 4 * share);
  return share - std::min(share, repaid + transport_.overhead());
}

void Replication::make_exact_part(const PendingSnapshot& pending, VehicleId focus,
                                  std::size_t max_size, SnapshotScratch& scratch) const {
  ExactPart& exact = scratch.exact;
  const VehicleState* vehicle = world_.find(pending.view.vehicle);
  exact.occupied = vehicle != nullptr ? vehicle->id : kNoVehicle;
  exact.focus = focus;
  exact.assignment = pending.seat;
  exact.camera = vehicle != nullptr ? std::nullopt : pending.view.camera;
  exact.vehicles.clear();
  if (vehicle != nullptr) {
    simulation_.find_linked(history_.grid(), *vehicle, kMaxExactLinked, scratch.linked);
    for (const std::uint32_t index : scratch.linked)
      exact.vehicles.push_back(world_.state().vehicles[index]);
  }
  for (const VehicleId id : shared_exact_) {
    const VehicleState* shared = world_.find(id);
    if (shared != nullptr && std::ranges::count(exact.vehicles, id, &VehicleState::id) == 0)
      exact.vehicles.push_back(*shared);
  }

  // At worst each byte takes nine bits.
  const std::size_t room = (max_size - kRoomBesideExact) * 8 / 9;
  for (; exact.vehicles.size() > 1; exact.vehicles.pop_back()) {
    encode_exact_part(exact, scratch.stream.bits, scratch.exact_bytes);
    if (scratch.exact_bytes.size() <= room) break;
  }
}

// Changes only the client and the scratch, so that threads can share the work.
ByteView Replication::write_snapshot(const PendingSnapshot& pending, std::size_t max_size,
                                     SnapshotScratch& scratch) const {
  VehicleLocation focus = focus_of(world_, pending.view);
  const VehicleState* own = world_.find(pending.view.vehicle);
  if (const VehicleState* watched = world_.find(pending.view.watched);
      watched != nullptr && own != nullptr && may_watch(values_, pending.client->player, *own)) {
    focus = {.id = own->id, .position = watched->body.position, .velocity = watched->body.velocity};
  }
  make_exact_part(pending, focus.id, max_size, scratch);
  const bool agrees = own != nullptr && pending.predicted &&
                      pending.predicted == prediction_hash(*own, world_.tick());
  if (agrees) scratch.exact.vehicles.erase(scratch.exact.vehicles.begin());
  return pending.client->snapshots.write({.history = history_,
                                          .settings = settings_,
                                          .exact = scratch.exact,
                                          .confirmed = agrees ? pending.predicted : std::nullopt,
                                          .focus = focus,
                                          .timing = pending.timing,
                                          .simulates_all = pending.client->simulates_all,
                                          .rate = snapshot_rate_,
                                          .budget = pending.budget,
                                          .max_size = max_size},
                                         scratch.stream);
}

void Replication::send_snapshots(double now) {
  if (pending_.empty()) return upcoming_.clear();
  const TaskScheduler& workers = simulation_.workers();
  history_.record(world_.state(), upcoming_, workers);
  upcoming_.clear();
  upcoming_.reserve(history_.vehicles().size());
  scratches_.resize(static_cast<std::size_t>(workers.threads()));
  for (SnapshotScratch& scratch : scratches_) scratch.stream.prepare(history_);
  written_.resize(std::max(written_.size(), pending_.size()));
  const std::size_t max_size = transport_.max_unreliable_size();
  workers.for_each(pending_.size(), [&](std::size_t i, int thread) {
    // With more threads, another might be writing to that one.
    if (workers.threads() == 1 && i + 1 < pending_.size())
      pending_[i + 1].client->snapshots.prefetch();
    const ByteView bytes =
        write_snapshot(pending_[i], max_size, scratches_[static_cast<std::size_t>(thread)]);
    written_[i].reserve(max_size);
    written_[i].assign(bytes.begin(), bytes.end());
  });
  for (std::size_t i = 0; i < pending_.size(); ++i) {
    Client& client = *pending_[i].client;
    transport_.send(pending_[i].peer, Channel::kState, written_[i]);
    client.round_trip.on_sent(client.snapshots.next_sequence() - 1, now);
    ++statistics_.snapshots;
    if (client.snapshots.view().size() >= settings_.interest.max_in_view) ++statistics_.full_views;
    statistics_.largest_snapshot = std::max(statistics_.largest_snapshot, written_[i].size());
  }
  pending_.clear();
}

}  // namespace switchback
