// All that crosses the network in a session, by itself and then as a whole conversation.
#include <arpa/inet.h>
#include <enet/enet.h>

#include <algorithm>

#include "common/net/encryption/address_cookies.h"
#include "common/net/enet/cookie_exchange.h"
#include "common/net/enet/datagram_filter.h"
#include "common/net/enet/state_datagram.h"
#include "common/sim/physics_version.h"
#include "proto/archive/field_types.h"
#include "proto/messages/messages.h"
#include "proto/state/input_packet.h"
#include "proto/state/snapshot.h"
#include "server/authority/authority.h"
#include "tests/fuzz/support/conversation.h"
#include "tests/fuzz/support/fuzz_input.h"
#include "tests/fuzz/support/seed_content.h"

namespace switchback::fuzz {
namespace {

template <auto Decode>
bool run_message(ByteView bytes) {
  protocol_of_hello(bytes);
  const auto message = Decode(bytes);
  if (!message) return false;
  require(std::ranges::equal(encode_message(*message), bytes), "a message has one encoding");
  return true;
}

Seeds sent_in(std::vector<Sent> Conversation::* side, bool reliably) {
  Seeds seeds;
  for (const Sent& sent : valid_conversations().front().*side) {
    if ((sent.channel != Channel::kState) == reliably) seeds.push_back(sent.bytes);
  }
  return seeds;
}

// Those of a session, and a blank one of each type that may be blank.
template <class Message, auto Decode, auto Side>
Seeds message_seeds() {
  Seeds seeds = sent_in(Side, true);
  for (std::size_t type = 0; type < std::variant_size_v<Message>; ++type) {
    Message blank;
    archive::emplace_alternative(blank, type);
    if (const Bytes bytes = encode_message(blank); Decode(bytes)) seeds.push_back(bytes);
  }
  return seeds;
}

template <class Message, auto Decode, auto Side>
Parser message_parser(char letter) {
  return {letter, run_message<Decode>, message_seeds<Message, Decode, Side>};
}

bool run_inputs(ByteView bytes) {
  constexpr Tick kNow = 100'000;
  const std::optional<InputPacket> packet = read_input_packet(bytes, kNow, kNow);
  if (!packet) return false;
  for (const Input& input : packet->inputs) {
    require(input == quantized(input), "an input is in range and in steps");
  }
  BitWriter bits;
  write_input_packet(bits, *packet);
  require(read_input_packet(bits.bytes(), kNow, kNow) == packet, "inputs survive a round trip");
  return true;
}

bool run_snapshots(ByteView bytes) {
  SnapshotReader whole(0, kDefaultTickRate);
  SnapshotReader light(0, kDefaultTickRate, SnapshotReader::Depth::kExactPart);
  bool all_read = true;
  for (FuzzInput tape(bytes); !tape.done();) {
    const Bytes datagram = tape.piece(kMaxUnsplitSize);
    light.read(datagram);
    const Snapshot* snapshot = whole.read(datagram);
    all_read = all_read && snapshot != nullptr;
    if (snapshot == nullptr) continue;
    require(whole.is_stale(datagram), "a snapshot is read once");
    for (const Update& update : snapshot->updates) {
      QuantizedState numbers;
      quantize(update.state, numbers);
      VehicleState again;
      require(dequantize(numbers, again), "a state that was read can be sent");
    }
  }
  return all_read;
}

// A driver of each shipped vehicle sees another one of it fall.
Seeds snapshot_seeds() {
  Seeds seeds;
  for (const OfferedVehicle& offer : shipped_offers()) {
    FakeTransport wire(true);
    Authority authority(wire, yard(), {shipped_offer("sedan"), offer});
    authority.spawn(ModelId{1}, Placement{.at = {10, -10}, .speed = 5, .lift = 1});
    const PeerId peer = wire.connect();
    wire.deliver(peer, Channel::kMessages, encode_message(Hello{.physics = kPhysicsVersion}));
    SnapshotReader reader(0, kDefaultTickRate);
    InputPacket packet;
    packet.inputs.push_back({.throttle = 1});
    Bytes& tape = seeds.emplace_back();
    for (; packet.tick < 10; ++packet.tick) {
      BitWriter bits;
      write_input_packet(bits, packet);
      wire.deliver(peer, Channel::kState, bits.bytes());
      authority.tick(static_cast<double>(packet.tick) / kDefaultTickRate);
      for (const Sent& sent : wire.take_sent()) {
        if (sent.channel != Channel::kState) continue;
        add_piece(tape, sent.bytes);
        if (const Snapshot* read = reader.read(sent.bytes)) packet.acks.add(read->header.sequence);
      }
    }
    require(!tape.empty(), "a player is sent snapshots");
  }
  return seeds;
}

bool run_datagram(ByteView datagram) {
  const std::optional<CookieRequest> request = decode_cookie_message(datagram);
  const bool connects = connect_cookie(datagram).has_value();
  const bool from_client = is_valid_from_client(datagram, {});
  const bool from_server = is_valid_from_server(datagram);
  const bool is_state = read_state_datagram(datagram).has_value();
  addressed_slot(datagram);
  if (request)
    require(std::ranges::equal(encode_cookie_message(*request), datagram),
            "a cookie request has one encoding");
  if (connects) connect_id(datagram);
  require(from_server || !from_client, "a server may send all that a client may");
  require(!request + !connects + !from_server + !is_state >= 3, "a datagram is of one kind");
  if (from_server) {
    require(!is_valid_from_server(datagram.first(datagram.size() - 1)), "commands are whole");
  }
  return request || connects || from_server || is_state;
}

Bytes enet_datagram(std::uint8_t type, std::uint8_t channel, ENetProtocol command = {}) {
  const bool connects = type == ENET_PROTOCOL_COMMAND_CONNECT;
  Bytes bytes = connects ? Bytes{0x0f, 0xff} : Bytes{0, 1};
  command.header = {type, channel, htons(1)};
  append(bytes,
         {reinterpret_cast<const std::uint8_t*>(&command), enet_protocol_command_size(type)});
  return bytes;
}

Seeds datagram_seeds() {
  Seeds seeds{
      encode_cookie_message(
          {.kind = CookieRequest::Kind::kCookie, .cookie = AddressCookies().cookie_for({}, 0)}),
      enet_datagram(ENET_PROTOCOL_COMMAND_CONNECT, 0xff,
                    {.connect = {.mtu = htonl(kMtu), .channelCount = htonl(kChannelCount)}}),
      enet_datagram(ENET_PROTOCOL_COMMAND_VERIFY_CONNECT, 0xff,
                    {.verifyConnect = {.mtu = htonl(kMtu)}}),
      Bytes{0x40, 1, 0, 1, 'h', 'i'},
      enet_datagram(ENET_PROTOCOL_COMMAND_ACKNOWLEDGE, 1),
      enet_datagram(ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED, 0),
      enet_datagram(ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, 2),
      enet_datagram(ENET_PROTOCOL_COMMAND_SEND_RELIABLE, 1,
                    {.sendReliable = {.dataLength = htons(5)}})};
  append(seeds.back(), bytes_of("hello"));
  return seeds;
}

template <Bytes Conversation::* Side>
Seeds tapes() {
  Seeds seeds;
  for (const Conversation& each : valid_conversations()) seeds.push_back(each.*Side);
  return seeds;
}

}  // namespace

Target packets_target() {
  return {"packets",
          {message_parser<ClientMessage, decode_client_message, &Conversation::from_client>('c'),
           message_parser<ServerMessage, decode_server_message, &Conversation::from_server>('s'),
           {'i', run_inputs, [] { return sent_in(&Conversation::from_client, false); }},
           {'n', run_snapshots, snapshot_seeds},
           {'d', run_datagram, datagram_seeds},
           {'A', talk_to_authority, tapes<&Conversation::for_authority>},
           {'R', talk_to_replica, tapes<&Conversation::for_replica>}}};
}

}  // namespace switchback::fuzz
