// A look at each datagram before ENet sees it. It lets through only what our own programs send,
// which closes the ways in which ENet can be made to allocate without bound.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/net/transport.h"

namespace switchback {

// The slot that a datagram is addressed to. Nothing for a request to connect, or for junk.
std::optional<std::size_t> addressed_slot(ByteView datagram);

// The cookie in a request to connect with our MTU and channels. Nothing for any other datagram.
std::optional<std::uint32_t> connect_cookie(ByteView datagram);
// Of a datagram that has such a cookie. It tells apart the connections from one port.
std::uint32_t connect_id(ByteView datagram);

// `delivered` has the sequence number of the last reliable message taken from each channel.
bool is_valid_from_client(ByteView datagram,
                          const std::array<std::uint16_t, kChannelCount>& delivered);
bool is_valid_from_server(ByteView datagram);

}  // namespace switchback
