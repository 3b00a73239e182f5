// Keeps from ENet the two kinds of datagram that end its reading early: one of no bytes, which it
// takes for an empty socket, and one too long for its buffer, which it takes for an error. To go on
// reading costs a pass over every peer, so a stream of them must be stopped in the kernel.
#pragma once

#include <enet/enet.h>

namespace switchback {

// The kernel then drops an empty datagram, and cuts an overlong one to a byte of junk.
void filter_unreadable_datagrams(ENetSocket socket);

}  // namespace switchback
