// Sends a snapshot, and the events that it saw, to each client whose turn it is.
#include <algorithm>

#include "server/authority/host.h"

namespace switchback {
namespace {

// For each snapshot. A pile-up makes more than anyone could tell apart.
constexpr std::size_t kMaxEvents = 8;
// Bytes of a datagram that the exact part leaves for the header, removals and some updates.
constexpr std::size_t kRoomBesideExact = 256;

// Spreads the clients evenly over the ticks between two snapshots.
bool is_due(const Host& host, const Client& client) {
  const AuthoritySettings& settings = host.settings;
  const Tick turn = (host.world.tick() + client.phase) % settings.tick_rate;
  return turn * settings.snapshot_rate % settings.tick_rate < settings.snapshot_rate;
}

void collect_events(const Host& host, Client& client) {
  if (host.world.events().empty()) return;
  const VehicleId own = host.players.at(client.player).vehicle;
  for (const Event& event : host.world.events()) {
    const bool involved = own != kNoVehicle && (event.vehicle == own || event.other == own);
    const std::size_t room = involved ? kMaxListSize : kMaxEvents;
    if (client.events.size() < room && (involved || client.snapshots.sees(event.vehicle))) {
      client.events.push_back(event);
    }
  }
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
  return {vehicle->id, vehicle->body.position, vehicle->body.velocity};
}

// What is left for the snapshot itself, of the client's bytes for one interval.
std::size_t take_budget(const Host& host, Client& client) {
  const auto share =
      static_cast<std::size_t>(host.settings.client_kbits * 125 / host.settings.snapshot_rate);
  const std::size_t repaid = std::min(client.debt, share / 4);
  client.debt = std::min(client.debt - repaid, 4 * share);
  return share - std::min(share, repaid + host.transport.overhead());
}

void make_exact_part(Host& host, const Player& player, VehicleId focus) {
  ExactPart& exact = host.exact;
  const VehicleState* vehicle = host.world.find(player.vehicle);
  exact.occupied = vehicle != nullptr ? vehicle->id : kNoVehicle;
  exact.focus = focus;
  exact.duty = vehicle != nullptr ? duty_of(host, player, *vehicle) : Duty();
  exact.camera = vehicle != nullptr ? std::nullopt : player.camera;
  exact.vehicles.clear();
  if (vehicle != nullptr) find_company(host, *vehicle, kMaxExactVehicles, exact.vehicles);

  // At worst each byte takes nine bits.
  const std::size_t room = (host.transport.max_unreliable_size() - kRoomBesideExact) * 8 / 9;
  for (; exact.vehicles.size() > 1; exact.vehicles.pop_back()) {
    encode_exact_part(exact, host.bits, host.exact_bytes);
    if (host.exact_bytes.size() <= room) break;
  }
}

void send_snapshot(Host& host, PeerId peer, Client& client) {
  const Player& player = host.players.at(client.player);
  const Whereabouts focus = focus_of(host.world, player);
  make_exact_part(host, player, focus.id);
  host.log.record(host.world.state());
  const ByteView bytes = client.snapshots.write({.log = host.log,
                                                 .settings = host.settings,
                                                 .exact = host.exact,
                                                 .focus = focus,
                                                 .timing = client.inputs.take_timing(),
                                                 .budget = take_budget(host, client),
                                                 .max_size = host.transport.max_unreliable_size()},
                                                host.bits);
  host.transport.send(peer, Channel::kState, bytes);
  ++host.statistics.snapshots;
  host.statistics.largest_snapshot = std::max(host.statistics.largest_snapshot, bytes.size());
}

}  // namespace

void send_snapshots(Host& host) {
  for (auto& [peer, client] : host.clients) {
    if (!client.playing) continue;
    collect_events(host, client);
    if (!is_due(host, client)) continue;
    if (!client.events.empty()) send(host, peer, Events{client.events});
    client.events.clear();
    send_snapshot(host, peer, client);
  }
}

}  // namespace switchback
