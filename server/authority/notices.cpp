// Reliable messages, to one client or to all.
#include <algorithm>

#include "proto/archive/bit_archive.h"
#include "server/authority/host.h"

namespace switchback {
namespace {

// In the roster, AI drivers are numbered from here by their vehicles.
constexpr PlayerNumber kFirstAiNumber = 1U << 31;
// Changes to the roster go to everyone, so a crowd gets them in batches: a tick longer apart for
// each this many clients. A tick then sends no more messages than this, on average.
constexpr Tick kRosterMessagesPerTick = 64;

// As `encode_message`, but in memory that is reused.
ByteView encoded(Host& host, const ServerMessage& message) {
  host.bits.clear();
  write_value(host.bits, message);
  return host.bits.bytes();
}

void send_bytes(Host& host, PeerId peer, Client* client, ByteView bytes) {
  host.transport.send(peer, Channel::kMessages, bytes);
  if (client != nullptr && client->playing)
    client->debt += bytes.size() + host.transport.overhead();
}

template <class Send>
void in_batches(std::span<const RosterEntry> entries, Send send_batch) {
  while (!entries.empty()) {
    const auto batch = entries.first(std::min(entries.size(), kMaxListSize));
    send_batch(Roster{{batch.begin(), batch.end()}});
    entries = entries.subspan(batch.size());
  }
}

}  // namespace

void send(Host& host, PeerId peer, const ServerMessage& message) {
  send_bytes(host, peer, host.clients.find(peer), encoded(host, message));
}

void broadcast(Host& host, const ServerMessage& message) {
  const ByteView bytes = encoded(host, message);
  for (auto& [peer, client] : host.clients.entries()) send_bytes(host, peer, &client, bytes);
}

void list_ai_driver(Host& host, VehicleId vehicle, const std::string& name) {
  const PlayerNumber number = kFirstAiNumber + number_of(vehicle);
  if (!name.empty() && host.world.find(vehicle) != nullptr) {
    host.ai_drivers[vehicle] = {number, Presence::kAi, plain_text(name, kMaxNameSize), vehicle};
    host.roster_changes.push_back(host.ai_drivers[vehicle]);
    forget_last_driver(host, vehicle);
  } else if (host.ai_drivers.erase(vehicle) > 0) {
    host.roster_changes.push_back({.player = number, .presence = Presence::kGone});
  }
}

void send_whole_roster(Host& host, PeerId peer) {
  std::vector<RosterEntry> entries;
  entries.reserve(host.players.size() + host.ai_drivers.size());
  for (const auto& [number, player] : host.players.entries())
    entries.push_back(roster_entry(player));
  for (const auto& [vehicle, entry] : host.ai_drivers) entries.push_back(entry);
  in_batches(entries, [&](const Roster& roster) { send(host, peer, roster); });
}

void send_roster_changes(Host& host) {
  if (host.world.tick() < host.roster_due || host.roster_changes.empty()) return;
  host.roster_due =
      host.next_tick() + static_cast<Tick>(host.clients.size()) / kRosterMessagesPerTick;
  in_batches(host.roster_changes, [&](const Roster& roster) { broadcast(host, roster); });
  host.roster_changes.clear();
}

}  // namespace switchback
