#include "common/net/enet/datagram_filter.h"

#include <enet/enet.h>

#include <cstring>

#include "common/core/assert.h"
#include "common/net/transport.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxFragments = kMaxReliableSize / kMaxUnsplitSize + 2;
// How far ahead of a missing reliable message a client may send. ENet would hold 28,672.
constexpr int kMaxMessagesAhead = 512;

unsigned header_of(ByteView datagram) { return (unsigned{datagram[0]} << 8) | datagram[1]; }
int type_of(const ENetProtocol& command) {
  return command.header.command & ENET_PROTOCOL_COMMAND_MASK;
}

std::size_t payload_size(const ENetProtocol& command) {
  switch (type_of(command)) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
      return ENET_NET_TO_HOST_16(command.sendReliable.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
      return ENET_NET_TO_HOST_16(command.sendUnsequenced.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
      return ENET_NET_TO_HOST_16(command.sendFragment.dataLength);
    default:
      return 0;
  }
}

// Whether the datagram is well formed and `accepts` each of its commands.
template <class Accepts>
bool all_commands(ByteView datagram, Accepts accepts) {
  if (datagram.size() < 6 || datagram.size() > kMtu) return false;
  const unsigned header = header_of(datagram);
  if ((header & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0) return false;
  ByteView rest = datagram.subspan((header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0 ? 4 : 2);
  while (!rest.empty()) {
    const int type = rest[0] & ENET_PROTOCOL_COMMAND_MASK;
    if (type == ENET_PROTOCOL_COMMAND_NONE || type >= ENET_PROTOCOL_COMMAND_COUNT) return false;
    const std::size_t size = enet_protocol_command_size(rest[0]);
    if (size > rest.size()) return false;
    ENetProtocol command{};
    std::memcpy(&command, rest.data(), size);
    if (size + payload_size(command) > rest.size() || !accepts(command)) return false;
    rest = rest.subspan(size + payload_size(command));
  }
  return true;
}

bool is_reliable_channel(const ENetProtocol& command) {
  return command.header.channelID > 0 && command.header.channelID < kChannelCount;
}

bool is_valid_from_anyone(const ENetProtocol& command) {
  switch (type_of(command)) {
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
    case ENET_PROTOCOL_COMMAND_PING:
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT:
    case ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE:
      return true;
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
      return command.header.channelID == 0;
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
      return is_reliable_channel(command);
    default:
      return false;
  }
}

}  // namespace

std::optional<std::size_t> addressed_slot(ByteView datagram) {
  if (datagram.size() < 2) return std::nullopt;
  const std::size_t slot = header_of(datagram) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
  if (slot == ENET_PROTOCOL_MAXIMUM_PEER_ID) return std::nullopt;
  return slot;
}

std::optional<std::uint32_t> connect_cookie(ByteView datagram) {
  std::optional<std::uint32_t> cookie;
  const bool valid = all_commands(datagram, [&](const ENetProtocol& command) {
    if (cookie || type_of(command) != ENET_PROTOCOL_COMMAND_CONNECT) return false;
    cookie = ENET_NET_TO_HOST_32(command.connect.data);
    return ENET_NET_TO_HOST_32(command.connect.mtu) == kMtu &&
           ENET_NET_TO_HOST_32(command.connect.channelCount) == kChannelCount;
  });
  return valid && !addressed_slot(datagram) ? cookie : std::nullopt;
}

std::uint32_t connect_id(ByteView datagram) {
  SB_ASSERT(connect_cookie(datagram).has_value());
  std::uint32_t id = 0;
  all_commands(datagram, [&](const ENetProtocol& command) {
    id = command.connect.connectID;
    return true;
  });
  return id;
}

bool is_valid_from_client(ByteView datagram,
                          const std::array<std::uint16_t, kChannelCount>& delivered) {
  return all_commands(datagram, [&](const ENetProtocol& command) {
    if (!is_valid_from_anyone(command)) return false;
    if (type_of(command) != ENET_PROTOCOL_COMMAND_SEND_RELIABLE) return true;
    const int ahead = ENET_NET_TO_HOST_16(command.header.reliableSequenceNumber) -
                      delivered[command.header.channelID];
    return static_cast<std::int16_t>(ahead) <= kMaxMessagesAhead;
  });
}

bool is_valid_from_server(ByteView datagram) {
  return all_commands(datagram, [](const ENetProtocol& command) {
    switch (type_of(command)) {
      case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
        return ENET_NET_TO_HOST_32(command.verifyConnect.mtu) == kMtu;
      case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
        return is_reliable_channel(command) &&
               ENET_NET_TO_HOST_32(command.sendFragment.fragmentCount) <= kMaxFragments;
      default:
        return is_valid_from_anyone(command);
    }
  });
}

}  // namespace switchback
