// UDP sockets, and what ENet does not tell of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <system_error>

#include "common/core/bytes.h"
#include "common/platform/address.h"

namespace switchback {

using SocketHandle = std::intptr_t;

// It never blocks.
class UdpSocket {
 public:
  struct Datagram {
    Address from;
    Bytes bytes;            // at most 1,400, which is the limit of Valve's queries
    double arrived_at = 0;  // in `wall_seconds`, however much later it is read
  };

  // Throws std::system_error.
  explicit UdpSocket(const Address& local = {});
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket();

  SocketHandle handle() const { return handle_; }
  Address address() const;
  // A failure counts as a loss.
  void send(const Address& to, ByteView datagram) const;
  std::optional<Datagram> receive() const;

 private:
  SocketHandle handle_;
};

// Asks for a receive buffer of so many bytes, and returns how many the system granted.
int set_receive_buffer(SocketHandle socket, int size);

// For a TCP socket that is yet to be bound: it may take a port whose connections are still closing,
// and none on which another listens.
void prepare_listener(SocketHandle socket);

// The error of this thread's last failed call on a socket, which it then forgets.
std::error_code take_socket_error();

}  // namespace switchback
