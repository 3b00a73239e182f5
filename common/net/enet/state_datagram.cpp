#include "common/net/enet/state_datagram.h"

#include <cstring>

#include "common/net/transport.h"

namespace switchback {
namespace {

constexpr std::size_t kNumberSize = 2;

// The buffers are each command, followed by its message if it has one. 0 leaves them as they are.
std::size_t shorten_lone_state(void* /*context*/, const ENetBuffer* buffers, std::size_t count,
                               std::size_t /*size*/, enet_uint8* output, std::size_t room) {
  if (count != 2) return 0;
  const auto& command = *static_cast<const ENetProtocol*>(buffers[0].data);
  const ENetBuffer& message = buffers[1];
  if ((command.header.command & ENET_PROTOCOL_COMMAND_MASK) !=
          ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED ||
      kNumberSize + message.dataLength > room) {
    return 0;
  }
  const enet_uint16 number = command.sendUnsequenced.unsequencedGroup;
  std::memcpy(output, &number, kNumberSize);
  if (message.dataLength > 0) std::memcpy(output + kNumberSize, message.data, message.dataLength);
  return kNumberSize + message.dataLength;
}

}  // namespace

void send_state_datagrams(ENetHost& host) {
  // ENet takes a null context for no compressor.
  const ENetCompressor compressor{.context = &host, .compress = shorten_lone_state};
  enet_host_compress(&host, &compressor);
}

std::optional<StateDatagram> read_state_datagram(ByteView datagram) {
  constexpr std::size_t kHeaders = kStateOverhead - kIpAndUdpHeaderSize;
  if (datagram.size() < kHeaders || datagram.size() > kMtu) return std::nullopt;
  const unsigned header = unsigned{datagram[0]} << 8 | datagram[1];
  if ((header & ENET_PROTOCOL_HEADER_FLAG_MASK) != ENET_PROTOCOL_HEADER_FLAG_COMPRESSED)
    return std::nullopt;
  return StateDatagram{header & ENET_PROTOCOL_MAXIMUM_PEER_ID,
                       static_cast<std::uint8_t>((header & ENET_PROTOCOL_HEADER_SESSION_MASK) >>
                                                 ENET_PROTOCOL_HEADER_SESSION_SHIFT),
                       static_cast<std::uint16_t>(datagram[2] << 8 | datagram[3]),
                       datagram.subspan(kHeaders)};
}

}  // namespace switchback
