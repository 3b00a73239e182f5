#include <arpa/inet.h>
#include <netdb.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "common/platform/clock.h"
#include "common/platform/socket.h"

namespace switchback {
namespace {

constexpr std::size_t kLongestDatagram = 1400;

int descriptor_of(SocketHandle socket) { return static_cast<int>(socket); }

sockaddr_in to_sockaddr(const Address& address) {
  return {AF_INET, htons(address.port), {htonl(address.host)}};
}

Address from_sockaddr(const sockaddr_in& address) {
  return {ntohl(address.sin_addr.s_addr), ntohs(address.sin_port)};
}

double arrival_time(const msghdr& message) {
  const cmsghdr* control = CMSG_FIRSTHDR(&message);
  if (control == nullptr || control->cmsg_type != SCM_TIMESTAMP) return wall_seconds();
  timeval stamp{};
  std::memcpy(&stamp, CMSG_DATA(control), sizeof stamp);
  return static_cast<double>(stamp.tv_sec) + 1e-6 * static_cast<double>(stamp.tv_usec);
}

}  // namespace

std::optional<std::uint32_t> parse_host(std::string_view text) {
  in_addr host{};
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  if (inet_pton(AF_INET, std::string(text).c_str(), &host) != 1) return std::nullopt;
  return ntohl(host.s_addr);
}

std::optional<std::uint32_t> look_up_host(const std::string& name) {
  const addrinfo wanted{.ai_family = AF_INET};
  addrinfo* found = nullptr;
  if (getaddrinfo(name.c_str(), nullptr, &wanted, &found) != 0) return std::nullopt;
  const Address address = from_sockaddr(*reinterpret_cast<const sockaddr_in*>(found->ai_addr));
  freeaddrinfo(found);
  return address.host;
}

UdpSocket::UdpSocket(const Address& local)
    : handle_(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  const int descriptor = descriptor_of(handle_);
  const sockaddr_in name = to_sockaddr(local);
  if (descriptor < 0 ||
      bind(descriptor, reinterpret_cast<const sockaddr*>(&name), sizeof name) != 0) {
    const std::error_code error = take_socket_error();
    close(descriptor);
    throw std::system_error(error, "cannot open UDP " + to_string(local));
  }
  const int on = 1;
  setsockopt(descriptor, SOL_SOCKET, SO_TIMESTAMP, &on, sizeof on);
}

UdpSocket::~UdpSocket() { close(descriptor_of(handle_)); }

Address UdpSocket::address() const {
  sockaddr_in name{};
  socklen_t size = sizeof name;
  getsockname(descriptor_of(handle_), reinterpret_cast<sockaddr*>(&name), &size);
  return from_sockaddr(name);
}

void UdpSocket::send(const Address& to, ByteView datagram) const {
  const sockaddr_in name = to_sockaddr(to);
  sendto(descriptor_of(handle_), datagram.data(), datagram.size(), MSG_NOSIGNAL,
         reinterpret_cast<const sockaddr*>(&name), sizeof name);
}

std::optional<UdpSocket::Datagram> UdpSocket::receive() const {
  std::array<std::uint8_t, kLongestDatagram> bytes{};
  sockaddr_in from{};
  iovec buffer{bytes.data(), bytes.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timeval))> control{};
  msghdr message{&from, sizeof from, &buffer, 1, control.data(), control.size()};
  const ssize_t size = recvmsg(descriptor_of(handle_), &message, 0);
  if (size < 0) return std::nullopt;
  return Datagram{
      from_sockaddr(from), {bytes.begin(), bytes.begin() + size}, arrival_time(message)};
}

int set_receive_buffer(SocketHandle socket, int size) {
  socklen_t length = sizeof size;
  setsockopt(descriptor_of(socket), SOL_SOCKET, SO_RCVBUF, &size, length);
  getsockopt(descriptor_of(socket), SOL_SOCKET, SO_RCVBUF, &size, &length);
  return size;
}

void prepare_listener(SocketHandle socket) {
  const int on = 1;
  setsockopt(descriptor_of(socket), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
}

std::error_code take_socket_error() { return {std::exchange(errno, 0), std::generic_category()}; }

}  // namespace switchback
