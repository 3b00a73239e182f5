// A UDP socket that tells when each datagram arrived, however much later it is read.
#pragma once

#include <optional>

#include "common/core/bytes.h"
#include "common/net/address.h"

namespace switchback {

// Times are seconds on the wall clock, since that is the one by which the kernel stamps.
class StampedSocket {
 public:
  struct Datagram {
    Address from;
    Bytes bytes;
    double arrived = 0;
  };

  // Throws std::system_error.
  StampedSocket();
  StampedSocket(const StampedSocket&) = delete;
  StampedSocket& operator=(const StampedSocket&) = delete;
  ~StampedSocket();

  // Returns when it left. A failure counts as a loss.
  double send(const Address& to, ByteView datagram) const;
  // Never waits.
  std::optional<Datagram> receive() const;

 private:
  int socket_;
};

}  // namespace switchback
