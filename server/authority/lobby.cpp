// Who may join, who has come back, and who is gone.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/core/log.h"
#include "common/net/secret_random.h"
#include "server/authority/host.h"

namespace switchback {
namespace {

// In seconds.
constexpr double kHelloTimeout = 10;
constexpr double kQuietTime = 2;
constexpr double kIdleTimeout = 60;  // for a client that neither fetches nor sends input
// Anyone can be refused as often as they like, so the log takes only so many.
constexpr RateLimit kRefusalLines{0.2, 20};

ResumeToken new_token() {
  ResumeToken token{};
  fill_with_random(token);
  return token;
}

std::vector<std::string> offered_names(const Host& host) {
  std::vector<std::string> names;
  names.reserve(host.offers.size());
  for (const Offer& offer : host.offers) {
    if (offer.availability == Availability::kListed) names.push_back(offer.name);
  }
  return names;
}

std::optional<std::size_t> find_offer(const Host& host, const std::string& name) {
  if (name.empty()) return 0;
  const auto offer = std::ranges::find_if(host.offers, [&](const Offer& each) {
    return each.name == name && each.availability != Availability::kParkedOnly;
  });
  if (offer == host.offers.end()) return std::nullopt;
  return offer - host.offers.begin();
}

bool has_gone_quiet(const Host& host, const Player& player) {
  if (player.peer == kNoPeer) return true;
  const Client& client = host.clients.at(player.peer);
  return client.playing && host.now - client.last_heard > kQuietTime;
}

// A player is its key, and a token says which of that key's players is meant. A client that was
// restarted has no token, so it gets whichever has gone quiet and drove what it now asks for.
Player* find_returning(Host& host, const Hello& hello, const std::optional<PublicKey>& identity) {
  Player* abandoned = nullptr;
  for (auto& [number, player] : host.players.entries()) {
    if (player.identity != identity) continue;
    if (same_secret(player.token, hello.resume)) return &player;
    if (identity && !hello.spectate && player.choice &&
        player.choice == find_offer(host, hello.vehicle) && has_gone_quiet(host, player)) {
      abandoned = &player;
    }
  }
  return abandoned;
}

// Why a new player may not join, if there is a reason.
std::optional<std::string> objection(const Host& host, const Hello& hello, const Address& from) {
  const AuthoritySettings& settings = host.settings;
  if (host.players.size() >= settings.max_players) {
    return fmt::format("the server is full ({} {})", settings.max_players,
                       settings.max_players == 1 ? "player" : "players");
  }
  const auto neighbors = static_cast<std::size_t>(
      std::ranges::count_if(host.players.entries(),
                            [&](const auto& entry) { return entry.second.address == from.host; }));
  if (neighbors >= settings.max_per_address && (settings.limit_loopback || !from.is_loopback())) {
    return fmt::format("too many players are connected from your address (the limit is {})",
                       settings.max_per_address);
  }
  if (hello.spectate) return std::nullopt;
  if (const auto offer = find_offer(host, hello.vehicle)) return objection_to_offer(host, *offer);
  return fmt::format("the server has no vehicle \"{}\"; it offers {}",
                     plain_text(hello.vehicle, 64), fmt::join(offered_names(host), ", "));
}

Player& add_player(Host& host, const Hello& hello) {
  Player& player = host.players.emplace(++host.last_player);
  player.number = host.last_player;
  player.name = hello.name.empty() ? fmt::format("Player {}", player.number)
                                   : plain_text(hello.name, kMaxNameSize);
  player.token = new_token();
  if (!hello.spectate) player.choice = find_offer(host, hello.vehicle);
  host.statistics.peak_players = std::max(host.statistics.peak_players, host.players.size());
  return player;
}

void log_refusal(Host& host, const Address& from, const std::string& reason) {
  if (!host.refusal_lines.take(kRefusalLines, host.now)) {
    ++host.refusals_unlogged;
    return;
  }
  const std::uint64_t others = std::exchange(host.refusals_unlogged, 0);
  log::info("refused {}: {}{}", to_string(from), reason,
            others > 0 ? fmt::format(" (and {} others since the last such line)", others) : "");
}

void hang_up(Host& host, PeerId peer) {
  host.transport.disconnect(peer);
  host.strangers.erase(peer);
  host.clients.erase(peer);
}

void welcome(Host& host, Player& player, PeerId peer, const Address& from) {
  player.peer = peer;
  player.address = from.host;
  host.strangers.erase(peer);
  const Tick tick = host.world.tick();
  host.next_phase = (host.next_phase + 1) % host.settings.tick_rate;
  host.clients.emplace(peer, Client{.player = player.number,
                                    .inputs = InputQueue(host.settings.tick_rate),
                                    .snapshots = SnapshotStream(tick, host.settings.interest),
                                    .last_heard = host.now,
                                    .phase = host.next_phase});
  send(host, peer,
       Welcome{player.token, tick, static_cast<std::uint16_t>(host.settings.tick_rate),
               host.library.infos(), offered_names(host)});
  for (const Command& command : host.scheduled) send(host, peer, command);
  send_whole_roster(host, peer);
  host.arrivals.push_back(player.number);
  host.roster_changes.push_back(roster_entry(player));
}

}  // namespace

RosterEntry roster_entry(const Player& player) {
  return {player.number, player.peer != kNoPeer ? Presence::kHere : Presence::kAway, player.name,
          player.vehicle, player.seat};
}

void admit(Host& host, PeerId peer, const Hello& hello) {
  const auto info = host.transport.info(peer);
  if (!info) return;
  if (const auto bar = host.gate ? host.gate(info->identity, info->address.host) : std::nullopt) {
    dismiss(host, peer, *bar);
  } else if (hello.physics != kPhysicsVersion) {
    dismiss(host, peer,
            fmt::format("the server runs physics version {}, and this client version {}",
                        kPhysicsVersion, hello.physics));
  } else if (Player* returning = find_returning(host, hello, info->identity)) {
    // The server may not have noticed yet that the old connection is dead.
    if (returning->peer != kNoPeer) {
      send(host, returning->peer, Dismissal{"you have joined again from somewhere else"});
      hang_up(host, returning->peer);
    }
    welcome(host, *returning, peer, info->address);
    log::info("{} is back, from {}", returning->name, to_string(info->address));
  } else if (const auto reason = objection(host, hello, info->address)) {
    dismiss(host, peer, *reason);
  } else {
    Player& player = add_player(host, hello);
    player.identity = info->identity;
    welcome(host, player, peer, info->address);
    log::info("{} joined from {}", player.name, to_string(info->address));
  }
}

bool start_playing(Host& host, Client& client) {
  client.playing = true;
  Player& player = host.players.at(client.player);
  if (!player.choice || !player.owned.empty()) return true;
  // A file may have been reloaded since the player was admitted.
  if (const auto reason = objection_to_offer(host, *player.choice)) {
    dismiss(host, player.peer, *reason);
    return false;
  }
  supply_vehicle(host, player);
  host.roster_changes.push_back(roster_entry(player));
  return true;
}

void dismiss(Host& host, PeerId peer, const std::string& reason) {
  send(host, peer, Dismissal{plain_text(reason, kMaxReasonSize)});
  if (const Client* client = host.clients.find(peer)) {
    log::info("dismissing {}: {}", host.players.at(client->player).name, reason);
    remove_player(host, client->player);
    return;
  }
  ++host.statistics.refused;
  if (const auto info = host.transport.info(peer)) log_refusal(host, info->address, reason);
  hang_up(host, peer);
}

void remove_player(Host& host, PlayerNumber number) {
  Player player = std::move(host.players.at(number));
  host.players.erase(number);
  if (player.peer != kNoPeer) hang_up(host, player.peer);
  vacate_seat(host, player);
  host.abandoned.insert(host.abandoned.end(), player.owned.begin(), player.owned.end());
  host.roster_changes.push_back({.player = number, .presence = Presence::kGone});
  log::info("{} left", player.name);
}

void lose_connection(Host& host, PeerId peer) {
  host.strangers.erase(peer);
  const Client* client = host.clients.find(peer);
  if (client == nullptr) return;
  Player& player = host.players.at(client->player);
  host.clients.erase(peer);
  player.peer = kNoPeer;
  if (player.owned.empty()) {
    remove_player(host, player.number);
    return;
  }
  player.away_since = host.now;
  host.roster_changes.push_back(roster_entry(player));
  log::info("lost the connection to {}", player.name);
}

void expire_players(Host& host) {
  // The loop steps past an entry before acting on it, since acting erases it.
  for (auto next = host.strangers.begin(); next != host.strangers.end();) {
    const auto [peer, since] = *next++;
    if (host.now - since > kHelloTimeout) dismiss(host, peer, "the client never said hello");
  }
  std::vector<PeerId> idle;
  for (const auto& [peer, client] : host.clients.entries()) {
    if (host.now - client.last_heard > kIdleTimeout) idle.push_back(peer);
  }
  for (const PeerId peer : idle) dismiss(host, peer, "the client sent no input for a minute");
  std::vector<PlayerNumber> lost;
  for (const auto& [number, player] : host.players.entries()) {
    if (player.peer == kNoPeer && host.now - player.away_since > host.settings.grace_seconds) {
      lost.push_back(number);
    }
  }
  for (const PlayerNumber number : lost) remove_player(host, number);
}

}  // namespace switchback
