#include "common/net/query/stamped_socket.h"

#include <sys/socket.h>
#include <sys/time.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <system_error>

#include "common/net/udp/socket.h"

namespace switchback {
namespace {

constexpr std::size_t kLongestDatagram = 1400;  // Valve's limit

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

double arrival_of(const msghdr& message) {
  const cmsghdr* note = CMSG_FIRSTHDR(&message);
  if (note == nullptr || note->cmsg_type != SCM_TIMESTAMP) return wall_seconds();
  timeval stamp{};
  std::memcpy(&stamp, CMSG_DATA(note), sizeof stamp);
  return static_cast<double>(stamp.tv_sec) + 1e-6 * static_cast<double>(stamp.tv_usec);
}

}  // namespace

StampedSocket::StampedSocket() : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
  if (socket_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a socket to ask servers");
  }
  enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1);
  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_TIMESTAMP, &on, sizeof on);
}

StampedSocket::~StampedSocket() { enet_socket_destroy(socket_); }

double StampedSocket::send(const Address& to, ByteView datagram) const {
  const double left = wall_seconds();
  send_datagram(socket_, to, datagram);
  return left;
}

std::optional<StampedSocket::Datagram> StampedSocket::receive() const {
  Bytes bytes(kLongestDatagram);
  sockaddr_in from{};
  iovec buffer{bytes.data(), bytes.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timeval))> notes{};
  msghdr message{};
  message.msg_name = &from;
  message.msg_namelen = sizeof from;
  message.msg_iov = &buffer;
  message.msg_iovlen = 1;
  message.msg_control = notes.data();
  message.msg_controllen = notes.size();
  const ssize_t size = recvmsg(socket_, &message, 0);
  if (size < 0) return std::nullopt;
  bytes.resize(size);
  return Datagram{
      {ntohl(from.sin_addr.s_addr), ntohs(from.sin_port)}, std::move(bytes), arrival_of(message)};
}

}  // namespace switchback
