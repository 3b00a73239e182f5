// Moves a socket's datagrams many to a system call. ENet makes a call for each, and with a thousand
// peers entering and leaving the kernel would be a tenth of a server's work.
//
// ENet has no hook for its socket, so this takes the place of `enet_socket_receive` and
// `enet_socket_send` in the shared library. Other sockets are passed on to ENet's own. Where ENet
// is linked statically or with -Bsymbolic-functions, as on Ubuntu, its own stay in place and
// nothing is batched. So only speed may depend on this.
#pragma once

#include <enet/enet.h>

#include <memory>

namespace switchback {

class SocketBatches {
 public:
  struct Queues;

  // While one lives, this thread's calls on the socket are batched. Its end sends what is left.
  class Use {
   public:
    // Null batches nothing.
    explicit Use(SocketBatches* batches);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    Queues* before_;
  };

  // The socket does not block. Once it has been read within a `Use`, it is read only so.
  explicit SocketBatches(ENetSocket socket);
  SocketBatches(const SocketBatches&) = delete;
  SocketBatches& operator=(const SocketBatches&) = delete;
  ~SocketBatches();

 private:
  std::unique_ptr<Queues> queues_;
};

}  // namespace switchback
