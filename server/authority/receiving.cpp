// Decodes what peers sent. Nothing passes from here that has not been checked.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/core/log.h"
#include "server/authority/host.h"

namespace switchback {
namespace {

// A player may say a few lines at once, and then one a second.
constexpr double kChatInterval = 1;
constexpr double kChatBurst = 5;
// Everyone is told of each change of seat, so those are rationed too.
constexpr double kSeatInterval = 0.25;
constexpr double kSeatBurst = 8;
// Each tuning is a model that every client gets.
constexpr double kTuneInterval = 0.2;
constexpr double kTuneBurst = 8;

// Returns whether a ration allows one more now, and if so counts it.
bool draw_ration(double& free_at, double now, double interval, double burst) {
  const double later = std::max(free_at, now) + interval;
  if (later > now + burst * interval) return false;
  free_at = later;
  return true;
}

// Anyone can make a new key, and honest players may share an address. So neither says who has
// spoken before, and a player's nth line waits until it has been here for n intervals. Joining anew
// then gains nothing.
void send_due_chat(Host& host) {
  while (!host.waiting_chat.empty() && host.waiting_chat.begin()->first <= host.now) {
    const auto line = host.waiting_chat.extract(host.waiting_chat.begin());
    const auto& [number, text] = line.mapped();
    const Player* player = host.players.find(number);
    if (player == nullptr) continue;
    log::info("{} says: {}", log_name(*player), text);
    broadcast(host, Chat{player->name, text});
  }
}

void reject(Host& host, PeerId peer) {
  ++host.statistics.bad_messages;
  dismiss(host, peer, "the server received a message that breaks the protocol");
}

void receive_hello(Host& host, PeerId peer, ByteView bytes) {
  const auto protocol = protocol_of_hello(bytes);
  if (protocol && *protocol != kProtocolVersion) {
    dismiss(host, peer,
            fmt::format("the server speaks protocol version {}, and this client version {}",
                        kProtocolVersion, *protocol));
    return;
  }
  const auto message = decode_client_message(bytes);
  const Hello* hello = message ? std::get_if<Hello>(&*message) : nullptr;
  hello != nullptr ? admit(host, peer, *hello) : reject(host, peer);
}

void receive_inputs(Host& host, Client& client, ByteView bytes) {
  const auto packet = read_input_packet(bytes, host.next_tick(), client.snapshots.next_sequence());
  if (!packet) {
    ++host.statistics.bad_messages;
    return;
  }
  ++host.statistics.input_packets;
  if (!client.playing && !start_playing(host, client)) return;
  client.last_heard = host.now;
  client.inputs.receive(*packet, host.next_tick());
  client.snapshots.acknowledge(packet->acks);
  if (client.round_trip.note_acks(packet->acks, host.now)) {
    host.round_trips.push_back(*client.round_trip.seconds());
  }
}

struct Handler {
  Host& host;
  PeerId peer;
  Client& client;

  Player& active_player() const {
    Player& player = host.players.at(client.player);
    player.active_at = host.now;
    return player;
  }

  void operator()(const Hello& /*again*/) const { reject(host, peer); }

  void operator()(const Fetch& fetch) const {
    const auto range = host.library.find(fetch);
    if (!range || client.playing || client.fetches.size() == kMaxOpenFetches) {
      reject(host, peer);
      return;
    }
    client.fetches.push_back(*range);
    client.last_heard = host.now;
  }

  void operator()(const Say& say) const {
    Player& player = active_player();
    if (say.text.empty() || !draw_chat_ration(host, player)) return;
    player.chat_paid_until += kChatInterval;
    host.waiting_chat.emplace(std::max(player.chat_paid_until, host.now),
                              std::pair(player.number, plain_text(say.text, kMaxChatSize)));
    send_due_chat(host);
  }

  void operator()(const Watch& watch) const {
    Player& player = host.players.at(client.player);
    if (player.choice) return;
    if (std::exchange(player.watched, watch.vehicle) != watch.vehicle) player.active_at = host.now;
    player.camera.reset();
  }

  void operator()(const MoveCamera& move) const {
    Player& player = host.players.at(client.player);
    if (move.to != player.camera_goal) player.active_at = host.now;
    move_camera(player, move.to);
  }

  void operator()(const ChangeSeat& change) const {
    Player& player = active_player();
    const bool locks = change.action == SeatAction::kLock;
    const bool moves = !locks && change.action != SeatAction::kUnlock;
    if (!draw_ration(player.rations.seat_free_at, host.now, kSeatInterval, kSeatBurst)) {
      send(host, peer, Refusal{"you are changing seats too quickly"});
    } else if (const auto reason = moves ? change_seat(host, player, change.action)
                                         : set_locked(host, player, locks)) {
      send(host, peer, Refusal{*reason});
    } else {
      if (moves) client.inputs.restart(client.snapshots.next_sequence());
      host.roster_changes.push_back(roster_entry(player));
    }
  }

  void operator()(const CallVehicle& /*call*/) const {
    Player& player = active_player();
    if (!draw_ration(player.rations.seat_free_at, host.now, kSeatInterval, kSeatBurst)) {
      send(host, peer, Refusal{"you are calling too often"});
    } else if (const auto reason = call_vehicle(host, player)) {
      send(host, peer, Refusal{*reason});
    }
  }

  // One guess to a connection.
  void operator()(const ShowToken& shown) const {
    client.is_admin ? reject(host, peer) : send(host, peer, judge_token(host, client, shown.token));
  }

  void operator()(const Tune& tune) const {
    if (!client.is_admin.value_or(false) ||
        client.tuning.size() + tune.piece.size() > Tune::kMaxBlobSize) {
      reject(host, peer);
      return;
    }
    append(client.tuning, tune.piece);
    if (tune.continues) return;
    const Bytes blob = std::exchange(client.tuning, {});
    send(host, peer,
         draw_ration(active_player().rations.tune_free_at, host.now, kTuneInterval, kTuneBurst)
             ? judge_tuning(host, client, tune.vehicle, blob)
             : Ruling{"you are tuning too quickly"});
  }

  void operator()(const AskVehicleFile& ask) const {
    if (const auto file = file_of(host, client, ask.vehicle)) send(host, peer, *file);
  }

  void operator()(const AskSketch& /*ask*/) const { client.wants_sketch = true; }

  void operator()(const Goodbye& /*goodbye*/) const { remove_player(host, client.player); }
};

void receive(Host& host, const TransportEvent& event) {
  Client* client = host.clients.find(event.peer);
  if (client == nullptr) {
    if (event.channel == Channel::kMessages && host.strangers.contains(event.peer)) {
      receive_hello(host, event.peer, event.message);
    }
  } else if (event.channel == Channel::kState) {
    receive_inputs(host, *client, event.message);
  } else if (const auto message = decode_client_message(event.message)) {
    std::visit(Handler{host, event.peer, *client}, *message);
  } else {
    reject(host, event.peer);
  }
}

}  // namespace

bool draw_chat_ration(const Host& host, Player& player) {
  return draw_ration(player.rations.chat_free_at, host.now, kChatInterval, kChatBurst);
}

void receive_messages(Host& host) {
  send_due_chat(host);
  for (const TransportEvent& event : host.transport.poll(host.now)) {
    switch (event.type) {
      case TransportEvent::Type::kConnected:
        host.strangers.emplace(event.peer, host.now);
        break;
      case TransportEvent::Type::kMessage:
        receive(host, event);
        break;
      case TransportEvent::Type::kDisconnected:
        lose_connection(host, event.peer);
        break;
    }
  }
}

}  // namespace switchback
