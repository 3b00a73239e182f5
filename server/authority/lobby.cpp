// Who may join, who has come back, and who is gone.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/core/log.h"
#include "common/net/secret_random.h"
#include "server/authority/host.h"
#include "server/authority/player_names.h"

namespace switchback {
namespace {

// In seconds.
constexpr double kHelloTimeout = 10;
constexpr double kQuietTime = 2;
constexpr double kIdleTimeout = 60;    // for a client that neither fetches nor sends input
constexpr double kIdleGivesWay = 180;  // for a player who does nothing, when its place is needed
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

// Dismisses whichever of those who fill a limit has been idle the longest, if any is idle.
template <class Counts>
bool make_room(Host& host, std::size_t limit, const Counts& counts) {
  const Player* idlest = nullptr;
  std::size_t count = 0;
  for (const auto& [number, player] : host.players.entries()) {
    if (!counts(player)) continue;
    ++count;
    if (idlest == nullptr || player.active_at < idlest->active_at) idlest = &player;
  }
  if (count < limit) return true;
  if (idlest == nullptr || host.now - idlest->active_at < kIdleGivesWay) return false;
  idlest->peer != kNoPeer
      ? dismiss(host, idlest->peer, "you were idle, and another player needed your place")
      : remove_player(host, idlest->number);
  return true;
}

std::optional<std::string> objection_to_choice(const Host& host, const Hello& hello) {
  if (hello.spectate) return std::nullopt;
  if (const auto offer = find_offer(host, hello.vehicle)) return objection_to_offer(host, *offer);
  return fmt::format("the server has no vehicle \"{}\"; it offers {}",
                     plain_text(hello.vehicle, 64), fmt::join(offered_names(host), ", "));
}

// Frees a place for a new player, or else returns why it may not join.
std::optional<std::string> claim_place(Host& host, const Hello& hello, const Address& from) {
  if (auto reason = objection_to_choice(host, hello)) return reason;
  const AuthoritySettings& settings = host.settings;
  const auto is_neighbor = [&](const Player& player) { return player.address == from.host; };
  if ((settings.limit_loopback || !from.is_loopback()) &&
      (settings.limit_private || !from.is_private()) &&
      !make_room(host, settings.max_per_address, is_neighbor)) {
    return fmt::format("too many players are connected from your address (the limit is {})",
                       settings.max_per_address);
  }
  if (make_room(host, settings.max_players, [](const Player& /*any*/) { return true; }))
    return std::nullopt;
  return fmt::format("the server is full ({} {})", settings.max_players,
                     settings.max_players == 1 ? "player" : "players");
}

// A name that reads like no other driver's.
std::string unique_name(const Host& host, const std::string& wanted, PlayerNumber number) {
  std::string stem = visible_name(wanted);
  const auto is_namesake = [key = name_key(stem)](const auto& driver) {
    return name_key(driver.second.name) == key;
  };
  if (stem.empty() || has_ai_form(stem) || std::ranges::any_of(host.ai_drivers, is_namesake))
    stem = fmt::format("Player {}", number);
  for (std::string name = stem;; ++number) {
    const auto has_it = [key = name_key(name)](const auto& entry) {
      return entry.second.name_key == key;
    };
    if (std::ranges::none_of(host.players.entries(), has_it)) return name;
    const std::string suffix = fmt::format(" ({})", number);
    name = visible_name(plain_text(stem, kMaxNameSize - suffix.size()) + suffix);
  }
}

Player& add_player(Host& host, const Hello& hello, const std::optional<PublicKey>& identity) {
  Player& player = host.players.emplace(++host.last_player);
  player.number = host.last_player;
  player.name = unique_name(host, hello.name, player.number);
  player.name_key = name_key(player.name);
  player.token = new_token();
  player.identity = identity;
  player.active_at = player.chat_paid_until = host.now;
  if (identity && host.rations_of_departed.contains(*identity))
    player.rations = host.rations_of_departed.at(*identity);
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
               host.library.infos(), offered_names(host), host.settings.forbidden_aids});
  for (const Command& command : host.scheduled) send(host, peer, command);
  send_whole_roster(host, peer);
  host.arrivals.push_back(player.number);
  host.roster_changes.push_back(roster_entry(player));
}

}  // namespace

RosterEntry roster_entry(const Player& player) {
  return {player.number, player.peer != kNoPeer ? Presence::kHere : Presence::kAway,
          player.name,   player.vehicle,
          player.seat,   player.locks_vehicle()};
}

std::string log_name(const Player& player) {
  return fmt::format("player {}: {}", player.number, player.name);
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
    log::info("{} is back, from {}", log_name(*returning), to_string(info->address));
  } else if (const auto reason = claim_place(host, hello, info->address)) {
    dismiss(host, peer, *reason);
  } else {
    Player& player = add_player(host, hello, info->identity);
    welcome(host, player, peer, info->address);
    log::info("{} joined from {}", log_name(player), to_string(info->address));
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
  if (!supply_vehicle(host, player)) {
    dismiss(host, player.peer, "the level has no room for another vehicle");
    return false;
  }
  host.roster_changes.push_back(roster_entry(player));
  return true;
}

void dismiss(Host& host, PeerId peer, const std::string& reason) {
  send(host, peer, Dismissal{plain_text(reason, kMaxReasonSize)});
  if (const Client* client = host.clients.find(peer)) {
    log::info("dismissing {}: {}", log_name(host.players.at(client->player)), reason);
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
  if (player.identity) host.rations_of_departed[*player.identity] = player.rations;
  host.abandoned.insert(host.abandoned.end(), player.owned.begin(), player.owned.end());
  host.roster_changes.push_back({.player = number, .presence = Presence::kGone});
  log::info("{} left", log_name(player));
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
  log::info("lost the connection to {}", log_name(player));
}

void expire_players(Host& host) {
  std::erase_if(host.rations_of_departed, [&](const auto& entry) {
    const Rations& left = entry.second;
    return std::max({left.chat_free_at, left.seat_free_at, left.tune_free_at}) <= host.now;
  });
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
