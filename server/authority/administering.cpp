// What an operator sees of the players and does to them, and the handing over to a new level.
#include <utility>

#include "server/authority/authority.h"
#include "server/authority/host.h"

namespace switchback {

std::vector<PlayerDetails> Authority::player_details() const {
  std::vector<PlayerDetails> all;
  all.reserve(host_->players.size());
  for (const auto& [number, player] : host_->players.entries()) {
    PlayerDetails details{.number = number,
                          .name = player.name,
                          .spectator = !player.choice,
                          .key = player.identity,
                          .host = player.address,
                          .vehicle = player.vehicle};
    if (const Client* client = host_->clients.find(player.peer)) {
      details.state = client->playing ? PlayerState::kPlaying : PlayerState::kLoading;
      details.round_trip = client->round_trip.seconds();
    }
    all.push_back(std::move(details));
  }
  return all;
}

Attendance Authority::attendance() const {
  Attendance count{.away = host_->players.size() - host_->clients.size()};
  for (const auto& [peer, client] : host_->clients.entries())
    ++(client.playing ? count.playing : count.loading);
  return count;
}

std::span<const double> Authority::round_trips() const { return host_->round_trips; }

bool Authority::kick(std::uint32_t player, const std::string& reason) {
  const Player* found = host_->players.find(player);
  if (found == nullptr) return false;
  found->peer != kNoPeer ? dismiss(*host_, found->peer, reason) : remove_player(*host_, player);
  return true;
}

void Authority::set_gate(Gatekeeper gate) { host_->gate = std::move(gate); }

void Authority::enforce_gate() {
  if (!host_->gate) return;
  for (const PlayerDetails& player : player_details()) {
    if (const auto reason = host_->gate(player.key, player.host)) kick(player.number, *reason);
  }
}

void Authority::set_admin_token(const std::string& token) {
  if (std::exchange(host_->settings.admin_token, token) == token) return;
  for (auto& [peer, client] : host_->clients.entries()) client.token_is_stale = true;
}

void Authority::follow(const Authority& earlier) {
  Host& host = *host_;
  const Host& old = *earlier.host_;
  // What was parked is parked again, under new ids.
  for (const VehicleState& parked : host.world.state().vehicles)
    host.left_to_players.erase(parked.id);
  host.world.restore({.tick = old.world.tick()});
  host.coming.commands.clear();
  host.last_player = old.last_player;
  host.last_vehicle = old.last_vehicle;
  host.statistics = old.statistics;
  host.gate = old.gate;
  host.settings.admin_token = old.settings.admin_token;
  park_level_vehicles(host);
}

}  // namespace switchback
