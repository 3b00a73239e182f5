// Speeds up ENet's socket, where the system can. Elsewhere these do nothing, so only speed may
// depend on them.
#pragma once

#include <memory>

#include "common/platform/socket.h"

namespace switchback {

// Two kinds of datagram end ENet's reading early: an empty one, which it takes for an empty socket,
// and one too long for its buffer, which it takes for an error. To go on reading costs a pass over
// every peer. After this, the kernel drops the first kind and cuts the second to a byte of junk.
void filter_unreadable_datagrams(SocketHandle socket);

// Moves a socket's datagrams many to a system call. ENet makes a call for each, and with a thousand
// peers entering and leaving the kernel would be a tenth of a server's work.
struct DatagramBatches;
// The socket must not block. Once it has been read within a BatchScope, it is read only so.
std::shared_ptr<DatagramBatches> make_datagram_batches(SocketHandle socket);

// While one lives, this thread's calls on the socket are batched. Its end sends what is left.
class BatchScope {
 public:
  // Null batches nothing.
  explicit BatchScope(DatagramBatches* batches);
  BatchScope(const BatchScope&) = delete;
  BatchScope& operator=(const BatchScope&) = delete;
  ~BatchScope();

 private:
  [[maybe_unused]] DatagramBatches* outer_;
};

}  // namespace switchback
