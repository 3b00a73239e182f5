// ENet has no hook for its socket, so this takes the place of `enet_socket_receive` and
// `enet_socket_send` in the shared library. Other sockets are passed on to ENet's own. Where ENet
// is linked statically or with -Bsymbolic-functions, as on Ubuntu, its own stay in place and
// nothing is batched.
#include <dlfcn.h>
#include <enet/enet.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "common/platform/socket_tuning.h"

namespace switchback {
namespace {

constexpr unsigned kBatchSize = 32;
// A little over the longest datagram, so that their starts do not all share one set of the cache.
constexpr std::size_t kStride = ENET_PROTOCOL_MAXIMUM_MTU + 64;

struct Batch {
  Batch() {
    for (unsigned i = 0; i < kBatchSize; ++i) {
      spans[i] = {bytes[i].data(), ENET_PROTOCOL_MAXIMUM_MTU};
      headers[i].msg_hdr = {.msg_name = &addresses[i],
                            .msg_namelen = sizeof addresses[i],
                            .msg_iov = &spans[i],
                            .msg_iovlen = 1};
    }
  }
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  unsigned count = 0;
  std::array<mmsghdr, kBatchSize> headers{};
  std::array<iovec, kBatchSize> spans{};
  std::array<sockaddr_in, kBatchSize> addresses{};
  std::array<std::array<std::uint8_t, kStride>, kBatchSize> bytes{};
};

template <class Function>
Function* original_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// Each returns what ENet's function does: the datagram's size, 0 for none, or -1 for an error.
struct DatagramBatches {
  int receive(ENetAddress& from, const ENetBuffer& into) {
    if (taken == in.count) {
      const int count = recvmmsg(socket, in.headers.data(), kBatchSize, 0, nullptr);
      if (count <= 0) return errno == EWOULDBLOCK ? 0 : -1;
      in.count = static_cast<unsigned>(count);
      taken = 0;
    }
    const unsigned i = taken++;
    const mmsghdr& header = in.headers[i];
    from = {in.addresses[i].sin_addr.s_addr, ntohs(in.addresses[i].sin_port)};
    // ENet stops reading at an empty or overlong datagram, so each becomes one byte of junk.
    const bool whole =
        (header.msg_hdr.msg_flags & MSG_TRUNC) == 0 && header.msg_len <= into.dataLength;
    const unsigned size = whole && header.msg_len > 0 ? header.msg_len : 1;
    std::memcpy(into.data, in.bytes[i].data(), size);
    return static_cast<int>(size);
  }

  int send(const ENetAddress& to, std::span<const ENetBuffer> parts) {
    std::size_t size = 0;
    for (const ENetBuffer& part : parts) {
      if (size + part.dataLength > kStride) return -1;
      if (part.dataLength > 0) std::memcpy(&out.bytes[out.count][size], part.data, part.dataLength);
      size += part.dataLength;
    }
    out.spans[out.count].iov_len = size;
    out.addresses[out.count] = {
        .sin_family = AF_INET, .sin_port = htons(to.port), .sin_addr = {to.host}};
    if (++out.count == kBatchSize) flush();
    return static_cast<int>(size);
  }

  // A datagram that the kernel refuses counts as lost.
  void flush() {
    for (unsigned done = 0; done < out.count;) {
      const int sent = sendmmsg(socket, &out.headers[done], out.count - done, MSG_NOSIGNAL);
      done += sent > 0 ? static_cast<unsigned>(sent) : 1;
    }
    out.count = 0;
  }

  ENetSocket socket = ENET_SOCKET_NULL;
  unsigned taken = 0;  // of `in`
  Batch in;
  Batch out;
};

namespace {

thread_local DatagramBatches* in_use = nullptr;

}  // namespace

std::shared_ptr<DatagramBatches> make_datagram_batches(SocketHandle socket) {
  auto batches = std::make_shared<DatagramBatches>();
  batches->socket = static_cast<ENetSocket>(socket);
  return batches;
}

BatchScope::BatchScope(DatagramBatches* batches) : outer_(std::exchange(in_use, batches)) {}

BatchScope::~BatchScope() {
  if (DatagramBatches* batches = std::exchange(in_use, outer_)) batches->flush();
}

}  // namespace switchback

[[gnu::weak]] int enet_socket_receive(ENetSocket socket, ENetAddress* from, ENetBuffer* buffers,
                                      std::size_t count) {
  using namespace switchback;
  if (in_use != nullptr && in_use->socket == socket && from != nullptr && count == 1) {
    return in_use->receive(*from, *buffers);
  }
  static auto* const original =
      original_function<decltype(enet_socket_receive)>("enet_socket_receive");
  return original(socket, from, buffers, count);
}

[[gnu::weak]] int enet_socket_send(ENetSocket socket, const ENetAddress* to,
                                   const ENetBuffer* buffers, std::size_t count) {
  using namespace switchback;
  if (in_use != nullptr && in_use->socket == socket && to != nullptr) {
    return in_use->send(*to, {buffers, count});
  }
  static auto* const original = original_function<decltype(enet_socket_send)>("enet_socket_send");
  return original(socket, to, buffers, count);
}
