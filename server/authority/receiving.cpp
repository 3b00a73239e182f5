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
    if (say.text.empty()) return;
    if (!draw_ration(client.chat_free_at, host.now, kChatInterval, kChatBurst)) return;
    const Chat chat{host.players.at(client.player).name, plain_text(say.text, kMaxChatSize)};
    log::info("{} says: {}", chat.from, chat.text);
    broadcast(host, chat);
  }

  void operator()(const Watch& watch) const {
    Player& player = host.players.at(client.player);
    if (player.choice) return;
    player.watched = watch.vehicle;
    player.camera.reset();
  }

  void operator()(const MoveCamera& move) const {
    move_camera(host.players.at(client.player), move.to);
  }

  void operator()(const ChangeSeat& change) const {
    Player& player = host.players.at(client.player);
    if (!draw_ration(client.seat_free_at, host.now, kSeatInterval, kSeatBurst)) {
      send(host, peer, Refusal{"you are changing seats too quickly"});
    } else if (const auto reason = change_seat(host, player, change.action)) {
      send(host, peer, Refusal{*reason});
    } else {
      client.inputs.restart(client.snapshots.next_sequence());
      host.roster_changes.push_back(roster_entry(player));
    }
  }

  void operator()(const CallVehicle& /*call*/) const {
    if (!draw_ration(client.seat_free_at, host.now, kSeatInterval, kSeatBurst)) {
      send(host, peer, Refusal{"you are calling too often"});
    } else if (const auto reason = call_vehicle(host, host.players.at(client.player))) {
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
         draw_ration(client.tune_free_at, host.now, kTuneInterval, kTuneBurst)
             ? judge_tuning(host, client, tune.vehicle, blob)
             : Ruling{"you are tuning too quickly"});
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

void receive_messages(Host& host) {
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
