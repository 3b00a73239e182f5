#include "server/authority/sessions/connections.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/net/encryption/secrets.h"
#include "common/platform/log.h"
#include "common/sim/physics_version.h"
#include "server/authority/simulation/placement.h"

namespace switchback {

// In seconds.
constexpr double kHelloTimeout = 10;
constexpr double kQuietTime = 2;
constexpr double kSilenceTimeout = 60;  // for a client that neither fetches nor sends input
constexpr double kIdleTimeout = 180;    // for a player who does nothing, when its place is needed
// Anyone can be refused as often as they like, so the log takes only so many.
constexpr RateLimit kRefusalLines{0.2, 20};

void Connections::begin_tick(double now) {
  now_ = now;
  arrivals_.clear();
}

void Connections::on_hello(PeerId peer, ByteView bytes) {
  if (!awaiting_hello_.contains(peer)) return;
  const auto protocol = protocol_of_hello(bytes);
  if (protocol && *protocol != kProtocolVersion) {
    // A client of 0.1.0 shows this as it is. Later ones compare the first number with their own.
    const std::string text = fmt::format(
        "the server speaks protocol version {}, and this client version {}{}", kProtocolVersion,
        *protocol, *protocol < kProtocolVersion ? "; update the client" : "");
    replication_.send(peer, ProtocolMismatch{text});
    return refuse(peer, text);
  }
  const auto message = decode_client_message(bytes);
  const Hello* hello = message ? std::get_if<Hello>(&*message) : nullptr;
  hello != nullptr ? admit(peer, *hello) : dismiss_for_bad_message(peer);
}

void Connections::admit(PeerId peer, const Hello& hello) {
  const auto info = transport_.info(peer);
  if (!info) return;
  if (const auto ban = filter_ ? filter_(info->identity, info->address.host) : std::nullopt) {
    dismiss(peer, *ban);
  } else if (const int physics = hello.physics % kPhysicsVersionRange; physics != kPhysicsVersion) {
    dismiss(peer, {ErrorCode::kPhysicsMismatch,
                   {std::to_string(kPhysicsVersion), std::to_string(physics)}});
  } else if (hello.physics != physics_version()) {
    dismiss(peer, ErrorCode::kArithmeticMismatch);
  } else if (Player* returning = find_returning(hello, info->identity)) {
    // The server may not have noticed yet that the old connection is dead.
    replication_.send(returning->peer, Dismissal{ErrorCode::kJoinedAgain});
    disconnect(returning->peer);
    welcome(*returning, peer, info->address);
    log::info("{} is back, from {}", returning->log_name(), to_string(info->address));
  } else if (const auto reason = claim_place(hello, info->address)) {
    dismiss(peer, *reason);
  } else {
    Player& player = players_.add(hello.name, info->identity, now_);
    player.joined_at = simulation_.next_tick();
    if (!hello.spectate) player.offer = simulation_.player_offer(hello.vehicle);
    statistics_.peak_players = std::max(statistics_.peak_players, players_.size());
    welcome(player, peer, info->address);
    log::info("{} joined from {}", player.log_name(), to_string(info->address));
  }
}

// A player is its key, and a token says which of that key's players is meant. A client that was
// restarted has no token, so it gets whichever has gone quiet and drove what it now asks for.
Player* Connections::find_returning(const Hello& hello, const std::optional<PublicKey>& identity) {
  const Offer* wanted = simulation_.player_offer(hello.vehicle);
  Player* quiet = nullptr;
  for (Player& player : players_.all()) {
    if (player.identity != identity) continue;
    if (same_secret(player.token, hello.resume)) return &player;
    if (!identity || hello.spectate || wanted == nullptr || player.offer != wanted) continue;
    const PlayerConnection* old = find(player.peer);
    if (old == nullptr || (old->playing && now_ - old->last_heard > kQuietTime)) quiet = &player;
  }
  return quiet;
}

std::optional<Reason> Connections::check_vehicle(const std::string& name) const {
  if (const Offer* offer = simulation_.player_offer(name)) return check_offer(simulation_, *offer);
  return Reason(ErrorCode::kUnknownVehicle,
                {plain_text(name, 64), fmt::to_string(fmt::join(listed_offers(), ", "))});
}

// Frees a place for a new player, or else returns why it may not join.
std::optional<Reason> Connections::claim_place(const Hello& hello, const Address& from) {
  if (auto reason = hello.spectate ? std::nullopt : check_vehicle(hello.vehicle)) return reason;
  const auto shares_address = [&](const Player& player) { return player.address == from.host; };
  if ((settings_.limit_loopback || !from.is_loopback()) &&
      (settings_.limit_private || !from.is_private()) &&
      !make_room(settings_.max_per_address, shares_address)) {
    return Reason(ErrorCode::kAddressLimit, {std::to_string(settings_.max_per_address)});
  }
  if (make_room(settings_.max_players, [](const Player& /*any*/) { return true; }))
    return std::nullopt;
  if (settings_.max_players == 1) return ErrorCode::kPlayerLimitOfOne;
  return Reason(ErrorCode::kPlayerLimit, {std::to_string(settings_.max_players)});
}

// Dismisses whichever of those who fill a limit has been idle the longest, if any is idle.
bool Connections::make_room(std::size_t limit, const std::function<bool(const Player&)>& counts) {
  Player* idlest = nullptr;
  std::size_t count = 0;
  for (Player& player : players_.all()) {
    if (!counts(player)) continue;
    ++count;
    if (idlest == nullptr || player.active_at < idlest->active_at) idlest = &player;
  }
  if (count < limit) return true;
  if (idlest == nullptr || now_ - idlest->active_at < kIdleTimeout) return false;
  kick(*idlest, ErrorCode::kIdle);
  return true;
}

std::vector<std::string> Connections::listed_offers() const {
  std::vector<std::string> names;
  for (const Offer& offer : simulation_.offers()) {
    if (offer.is_listed()) names.push_back(offer.name);
  }
  return names;
}

void Connections::welcome(Player& player, PeerId peer, const Address& from) {
  player.peer = peer;
  player.address = from.host;
  awaiting_hello_.erase(peer);
  welcomed_.emplace(peer, PlayerConnection{player, InputQueue(settings_.tick_rate), now_});
  replication_.add_client(peer, player.number);
  replication_.send(
      peer, Welcome{player.token, simulation_.world().tick(),
                    static_cast<std::uint16_t>(settings_.tick_rate), replication_.content().infos(),
                    listed_offers(), settings_.forbidden_aids, player.number});
  for (const Command& command : simulation_.scheduled()) replication_.send(peer, command);
  players_.send_roster(peer);
  players_.mark_changed(player);
  arrivals_.push_back(player.number);
}

bool Connections::start_playing(PlayerConnection& connection) {
  Player& player = connection.player;
  connection.playing = true;
  replication_.start_client(player.peer);
  if (player.offer == nullptr || player.owns_any()) return true;
  const std::optional<Reason> failure = seating_.spawn(player);
  failure ? dismiss(player.peer, *failure) : players_.mark_changed(player);
  return !failure;
}

void Connections::on_disconnected(PeerId peer) {
  const PlayerConnection* connection = find(peer);
  if (connection == nullptr) return forget(peer);
  Player& player = connection->player;
  forget(std::exchange(player.peer, kNoPeer));
  if (!player.owns_any()) return remove(player);
  player.away_since = now_;
  players_.mark_changed(player);
  log::info("lost the connection to {}", player.log_name());
}

void Connections::expire() {
  // The loop steps past an entry before acting on it, since acting erases it.
  for (auto next = awaiting_hello_.begin(); next != awaiting_hello_.end();) {
    const auto [peer, since] = *next++;
    if (now_ - since > kHelloTimeout) dismiss(peer, ErrorCode::kNoHello);
  }
  std::vector<Player*> expired;
  for (const PlayerConnection& connection : all()) {
    if (now_ - connection.last_heard > kSilenceTimeout) expired.push_back(&connection.player);
  }
  for (Player& player : players_.all()) {
    if (player.peer == kNoPeer && now_ - player.away_since > settings_.grace_seconds)
      expired.push_back(&player);
  }
  for (Player* player : expired) kick(*player, ErrorCode::kNoInput);
  departures_ = std::exchange(next_departures_, {});
}

void Connections::dismiss(PeerId peer, const Reason& reason) {
  replication_.send(peer, Dismissal{plain_reason(reason)});
  const PlayerConnection* connection = find(peer);
  if (connection == nullptr) return refuse(peer, reason);
  log::info("dismissing {}: {}", connection->player.log_name(), reason.text());
  remove(connection->player);
}

void Connections::dismiss_for_bad_message(PeerId peer) {
  ++statistics_.bad_messages;
  dismiss(peer, ErrorCode::kBadClientMessage);
}

void Connections::dismiss_all(const Reason& reason) {
  while (!welcomed_.empty()) dismiss(welcomed_.keys().front(), reason);
  while (!awaiting_hello_.empty()) dismiss(awaiting_hello_.begin()->first, reason);
}

void Connections::kick(Player& player, const Reason& reason) {
  player.peer != kNoPeer ? dismiss(player.peer, reason) : remove(player);
}

void Connections::remove(Player& player) {
  disconnect(player.peer);
  seating_.release(player);
  log::info("{} left", player.log_name());
  replication_.values().erase(of_player(player.number));
  next_departures_.push_back(player.number);
  players_.remove(player, now_);
}

void Connections::refuse(PeerId peer, const Reason& reason) {
  ++statistics_.refused;
  const auto info = transport_.info(peer);
  if (info && refusal_lines_.take(kRefusalLines, now_)) {
    const std::uint64_t others = std::exchange(refusals_unlogged_, 0);
    log::info("refused {}: {}{}", to_string(info->address), reason.text(),
              others > 0 ? fmt::format(" (and {} others since the last such line)", others) : "");
  } else if (info) {
    ++refusals_unlogged_;
  }
  disconnect(peer);
}

void Connections::forget(PeerId peer) {
  awaiting_hello_.erase(peer);
  welcomed_.erase(peer);
  replication_.remove_client(peer);
}

void Connections::disconnect(PeerId peer) {
  if (peer == kNoPeer) return;
  transport_.disconnect(peer);
  forget(peer);
}

}  // namespace switchback
