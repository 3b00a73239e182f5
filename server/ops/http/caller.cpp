#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

#include "common/net/udp_transport.h"
#include "server/ops/http/acceptor.h"

namespace switchback {
namespace {

constexpr double kPartingTime = 0.5;  // s

}  // namespace

Caller::Caller(int socket, const Address& address, std::atomic<bool>& waiting)
    : socket_(socket),
      address_(address),
      waiting_(waiting),
      read_deadline_(steady_seconds() + kPatience) {}

std::optional<std::size_t> Caller::read(std::span<char> into) {
  if (taken_ == received_.size()) {
    std::array<char, 4096> buffer{};
    const std::size_t room = std::min(buffer.size(), kMaxRequestSize - received_.size());
    const auto count = room > 0 ? receive({buffer.data(), room}, read_deadline_) : std::nullopt;
    if (!count) return std::nullopt;
    received_.append(buffer.data(), *count);
  }
  const std::size_t count = received_.copy(into.data(), into.size(), taken_);
  taken_ += count;
  return count;
}

std::optional<std::size_t> Caller::write(std::span<const char> bytes) {
  for (std::span rest = bytes; !rest.empty();) {
    const ssize_t count = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count >= 0) {
      rest = rest.subspan(static_cast<std::size_t>(count));
      continue;
    }
    if (errno != EAGAIN) return std::nullopt;
    if (!write_deadline_) write_deadline_ = steady_seconds() + kPatience;
    if (!await(POLLOUT, *write_deadline_)) return std::nullopt;
  }
  return bytes.size();
}

void Caller::part() {
  shutdown(socket_, SHUT_WR);
  waiting_ = true;
  const double deadline = steady_seconds() + kPartingTime;
  std::array<char, 4096> ignored{};
  while (steady_seconds() < deadline && receive(ignored, deadline).value_or(0) > 0) waiting_ = true;
}

std::optional<std::size_t> Caller::receive(std::span<char> into, double deadline) {
  while (true) {
    const ssize_t count = recv(socket_, into.data(), into.size(), 0);
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EAGAIN || !await(POLLIN, deadline)) return std::nullopt;
  }
}

// Returns whether it is worth trying again.
bool Caller::await(short events, double deadline) {
  const double left = deadline - steady_seconds();
  if (left <= 0) return false;
  pollfd wanted{.fd = socket_, .events = events};
  waiting_ = true;
  poll(&wanted, 1, static_cast<int>(left * 1000) + 1);
  waiting_ = false;
  return true;
}

}  // namespace switchback
