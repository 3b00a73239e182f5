// What nearly every datagram is: one kState message, and nothing else. Of the eight bytes of ENet's
// command it keeps only the message's number, and ENet's header marks it as compressed.
#pragma once

#include <enet/enet.h>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/core/bytes.h"

namespace switchback {

struct StateDatagram {
  std::size_t slot = 0;
  std::uint8_t session = 0;  // ENet's, which tells a slot's connection from the last ones
  std::uint16_t number = 0;  // of the message, for refusing a repeat
  ByteView message;
};

// Makes the host send them. It cannot read them: they must be taken before it sees them.
void send_state_datagrams(ENetHost& host);
// Nothing for any other datagram.
std::optional<StateDatagram> read_state_datagram(ByteView datagram);

}  // namespace switchback
