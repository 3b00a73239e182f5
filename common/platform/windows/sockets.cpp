#include "common/platform/windows/win32.h"
// These need Windows' own header first.
#include <winsock2.h>
#include <ws2tcpip.h>

#include <array>

#include "common/platform/clock.h"
#include "common/platform/socket.h"

namespace switchback {
namespace {

constexpr int kLongestDatagram = 1400;

void start_winsock() {
  WSADATA unused{};
  [[maybe_unused]] static const int kStarted = WSAStartup(MAKEWORD(2, 2), &unused);
}

sockaddr_in to_sockaddr(const Address& address) {
  sockaddr_in name{AF_INET, htons(address.port)};
  name.sin_addr.s_addr = htonl(address.host);
  return name;
}

Address from_sockaddr(const sockaddr_in& address) {
  return {ntohl(address.sin_addr.s_addr), ntohs(address.sin_port)};
}

}  // namespace

std::optional<std::uint32_t> parse_host(std::string_view text) {
  in_addr host{};
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  if (inet_pton(AF_INET, std::string(text).c_str(), &host) != 1) return std::nullopt;
  return ntohl(host.s_addr);
}

std::optional<std::uint32_t> look_up_host(const std::string& name) {
  start_winsock();
  const addrinfo wanted{.ai_family = AF_INET};
  addrinfo* found = nullptr;
  if (getaddrinfo(name.c_str(), nullptr, &wanted, &found) != 0) return std::nullopt;
  const Address address = from_sockaddr(*reinterpret_cast<const sockaddr_in*>(found->ai_addr));
  freeaddrinfo(found);
  return address.host;
}

UdpSocket::UdpSocket(const Address& local) {
  start_winsock();
  handle_ = static_cast<SocketHandle>(
      WSASocketW(AF_INET, SOCK_DGRAM, 0, nullptr, 0, WSA_FLAG_NO_HANDLE_INHERIT));
  const sockaddr_in name = to_sockaddr(local);
  if (bind(handle_, reinterpret_cast<const sockaddr*>(&name), sizeof name) != 0) {
    const std::error_code error = take_socket_error();
    closesocket(handle_);
    throw std::system_error(error, "cannot open UDP " + to_string(local));
  }
  u_long on = 1;
  ioctlsocket(handle_, FIONBIO, &on);
}

UdpSocket::~UdpSocket() { closesocket(handle_); }

Address UdpSocket::address() const {
  sockaddr_in name{};
  int size = sizeof name;
  getsockname(handle_, reinterpret_cast<sockaddr*>(&name), &size);
  return from_sockaddr(name);
}

void UdpSocket::send(const Address& to, ByteView datagram) const {
  const sockaddr_in name = to_sockaddr(to);
  sendto(handle_, reinterpret_cast<const char*>(datagram.data()), static_cast<int>(datagram.size()),
         0, reinterpret_cast<const sockaddr*>(&name), sizeof name);
}

// Windows reports a datagram that was cut short as an error, and so too one of ours that found no
// listener.
std::optional<UdpSocket::Datagram> UdpSocket::receive() const {
  std::array<char, kLongestDatagram> bytes{};
  sockaddr_in from{};
  int from_size = sizeof from;
  int size = 0;
  do {
    size = recvfrom(handle_, bytes.data(), kLongestDatagram, 0, reinterpret_cast<sockaddr*>(&from),
                    &from_size);
  } while (size < 0 && WSAGetLastError() == WSAECONNRESET);
  if (size < 0 && WSAGetLastError() != WSAEMSGSIZE) return std::nullopt;
  return Datagram{from_sockaddr(from),
                  {bytes.begin(), size < 0 ? bytes.end() : bytes.begin() + size},
                  wall_seconds()};
}

int set_receive_buffer(SocketHandle socket, int size) {
  int length = sizeof size;
  setsockopt(socket, SOL_SOCKET, SO_RCVBUF, reinterpret_cast<const char*>(&size), length);
  getsockopt(socket, SOL_SOCKET, SO_RCVBUF, reinterpret_cast<char*>(&size), &length);
  return size;
}

// SO_REUSEADDR would let it take a port that is in use.
void prepare_listener(SocketHandle socket) {
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&on),
             sizeof on);
}

std::error_code take_socket_error() {
  const int error = WSAGetLastError();
  WSASetLastError(0);
  switch (error) {
    case WSAEWOULDBLOCK:
      return std::make_error_code(std::errc::operation_would_block);
    case WSAEADDRINUSE:
      return std::make_error_code(std::errc::address_in_use);
    case WSAEADDRNOTAVAIL:
      return std::make_error_code(std::errc::address_not_available);
    default:
      return {error, std::system_category()};
  }
}

}  // namespace switchback
