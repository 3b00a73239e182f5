// Sends a snapshot, and the events that it saw, to each client whose turn it is.
#include <algorithm>
#include <utility>

#include "common/core/workers.h"
#include "server/authority/host.h"

namespace switchback {
namespace {

// For each snapshot. A pile-up makes more than anyone could tell apart.
constexpr std::size_t kMaxEvents = 8;
// Bytes of a datagram that the exact part leaves for the header, removals and some updates.
constexpr std::size_t kRoomBesideExact = 256;

// Spreads the clients evenly over the ticks between two snapshots.
bool is_due(const Host& host, const Client& client) {
  const int tick_rate = host.settings.tick_rate;
  const Tick turn = (host.world.tick() + client.phase) % tick_rate;
  return turn * host.snapshot_rate % tick_rate < host.snapshot_rate;
}

void collect_events(const Host& host, Client& client) {
  if (host.world.events().empty()) return;
  client.events.reserve(kMaxEvents);
  const VehicleId own = host.players.at(client.player).vehicle;
  host.events.add_own(own, kMaxListSize, client.events);
  host.events.add_seen(client.snapshots.view(), own, kMaxEvents, client.events);
}

// The player's vehicle, else its camera, else the vehicle that it watches, else any, else the
// level's center.
Whereabouts focus_of(const World& world, const Player& player) {
  const VehicleState* vehicle = world.find(player.vehicle);
  if (vehicle == nullptr && player.camera) return {.position = *player.camera};
  if (vehicle == nullptr) vehicle = world.find(player.watched);
  if (vehicle == nullptr && !world.state().vehicles.empty()) {
    vehicle = world.state().vehicles.data();
  }
  if (vehicle == nullptr) return {};
  return {
      .id = vehicle->id, .position = vehicle->body.position, .velocity = vehicle->body.velocity};
}

// What is left for the snapshot itself, of the client's bytes for one interval.
std::size_t take_budget(const Host& host, Client& client) {
  const auto share =
      static_cast<std::size_t>(host.settings.client_kbits * 125 / host.settings.snapshot_rate);
  const std::size_t repaid = std::min(client.debt, share / 4);
  client.debt = std::min(client.debt - repaid, 4 * share);
  return share - std::min(share, repaid + host.transport.overhead());
}

void make_exact_part(const Host& host, const Player& player, VehicleId focus, std::size_t max_size,
                     Desk& desk) {
  ExactPart& exact = desk.exact;
  const VehicleState* vehicle = host.world.find(player.vehicle);
  exact.occupied = vehicle != nullptr ? vehicle->id : kNoVehicle;
  exact.focus = focus;
  exact.duty = vehicle != nullptr ? duty_of(host, player, *vehicle) : Duty();
  exact.camera = vehicle != nullptr ? std::nullopt : player.camera;
  exact.vehicles.clear();
  if (vehicle == nullptr) return;
  find_company(host, host.log.survey(), *vehicle, kMaxExactVehicles, desk.company);
  for (const std::uint32_t index : desk.company)
    exact.vehicles.push_back(host.world.state().vehicles[index]);

  // At worst each byte takes nine bits.
  const std::size_t room = (max_size - kRoomBesideExact) * 8 / 9;
  for (; exact.vehicles.size() > 1; exact.vehicles.pop_back()) {
    encode_exact_part(exact, desk.scratch.bits, desk.exact_bytes);
    if (desk.exact_bytes.size() <= room) break;
  }
}

// Changes only the parcel, its client and the desk, so that threads can share the work.
void write_snapshot(const Host& host, Parcel& parcel, std::size_t max_size, Desk& desk) {
  Client& client = *parcel.client;
  const Player& player = host.players.at(client.player);
  const Whereabouts focus = focus_of(host.world, player);
  make_exact_part(host, player, focus.id, max_size, desk);
  const ByteView bytes = client.snapshots.write({.log = host.log,
                                                 .settings = host.settings,
                                                 .exact = desk.exact,
                                                 .focus = focus,
                                                 .timing = client.inputs.take_timing(),
                                                 .rate = host.snapshot_rate,
                                                 .budget = parcel.budget,
                                                 .max_size = max_size},
                                                desk.scratch);
  parcel.bytes.reserve(max_size);
  parcel.bytes.assign(bytes.begin(), bytes.end());
}

// The list is lent to the message, so that neither allocates.
void send_events(Host& host, PeerId peer, Client& client) {
  ServerMessage message = Events{std::move(client.events)};
  send(host, peer, message);
  client.events = std::move(std::get<Events>(message).events);
  client.events.clear();
}

std::span<Parcel> address_parcels(Host& host) {
  host.events.take(host.world.events());
  std::size_t count = 0;
  for (auto& [peer, client] : host.clients.entries()) {
    if (!client.playing) continue;
    collect_events(host, client);
    if (!is_due(host, client)) continue;
    if (!client.events.empty()) send_events(host, peer, client);
    if (count == host.parcels.size()) host.parcels.emplace_back();
    Parcel& parcel = host.parcels[count++];
    parcel.peer = peer;
    parcel.client = &client;
    parcel.budget = take_budget(host, client);
  }
  return std::span(host.parcels).first(count);
}

void post(Host& host, const Parcel& parcel) {
  host.transport.send(parcel.peer, Channel::kState, parcel.bytes);
  parcel.client->round_trip.note_sent(parcel.client->snapshots.next_sequence() - 1, host.now);
  AuthorityStatistics& statistics = host.statistics;
  ++statistics.snapshots;
  if (parcel.client->snapshots.view().size() >= host.settings.interest.max_in_view)
    ++statistics.full_views;
  statistics.largest_snapshot = std::max(statistics.largest_snapshot, parcel.bytes.size());
}

}  // namespace

void send_snapshots(Host& host) {
  const std::span<Parcel> parcels = address_parcels(host);
  if (parcels.empty()) return;
  host.log.record(host.world.state(), *host.workers);
  for (Desk& desk : host.desks) desk.scratch.fit(host.log);
  const std::size_t max_size = host.transport.max_unreliable_size();
  host.workers->for_each(parcels.size(), [&](std::size_t i, int thread) {
    // With more threads, another might be writing to that one.
    if (host.workers->threads() == 1 && i + 1 < parcels.size())
      parcels[i + 1].client->snapshots.prefetch();
    write_snapshot(host, parcels[i], max_size, host.desks[static_cast<std::size_t>(thread)]);
  });
  for (const Parcel& parcel : parcels) post(host, parcel);
}

}  // namespace switchback
