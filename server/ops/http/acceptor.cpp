#include "server/ops/http/acceptor.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <system_error>
#include <utility>

#include "common/core/log.h"
#include "common/net/udp_transport.h"

namespace switchback {
namespace {

constexpr int kBacklog = 512;
constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;
constexpr std::chrono::milliseconds kLookInterval{20};

Address address_of(const sockaddr_in& name) {
  return {ntohl(name.sin_addr.s_addr), ntohs(name.sin_port)};
}

// Fills in a port that was left to the system.
int listen_at(Address& address) {
  sockaddr_in name{.sin_family = AF_INET, .sin_port = htons(address.port)};
  name.sin_addr.s_addr = htonl(address.host);
  auto* generic = reinterpret_cast<sockaddr*>(&name);
  socklen_t size = sizeof name;
  const int yes = 1;
  const int listener = socket(AF_INET, SOCK_STREAM | kSocketFlags, 0);
  if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
      bind(listener, generic, size) != 0 || listen(listener, kBacklog) != 0 ||
      getsockname(listener, generic, &size) != 0) {
    const int error = errno;
    if (listener >= 0) close(listener);
    throw std::system_error(error, std::generic_category(),
                            "--http: cannot open TCP " + to_string(address));
  }
  address = address_of(name);
  return listener;
}

}  // namespace

Acceptor::Acceptor(const Address& address, std::function<void(Caller&)> serve)
    : serve_(std::move(serve)),
      address_(address),
      socket_(listen_at(address_)),
      thread_([this] { accept_all(); }) {}

Acceptor::~Acceptor() {
  stopping_ = true;
  thread_.join();
  close(socket_);
  std::unique_lock lock(mutex_);
  while (std::ranges::any_of(lines_, [](const Line& line) { return line.socket >= 0; })) {
    for (const Line& line : lines_) {
      if (line.socket >= 0 && line.waiting) shutdown(line.socket, SHUT_RDWR);
    }
    freed_.wait_for(lock, kLookInterval);
  }
  for (Line& line : lines_) {
    if (line.thread.joinable()) line.thread.join();
  }
}

void Acceptor::accept_all() {
  while (!stopping_) {
    pollfd wanted{.fd = socket_, .events = POLLIN};
    if (poll(&wanted, 1, kLookInterval.count()) <= 0) continue;
    sockaddr_in from{};
    socklen_t size = sizeof from;
    const int socket = accept4(socket_, reinterpret_cast<sockaddr*>(&from), &size, kSocketFlags);
    if (socket >= 0) {
      assign(socket, address_of(from));
    } else {
      std::this_thread::sleep_for(kLookInterval);  // as when no descriptor is left
    }
  }
}

void Acceptor::assign(int socket, const Address& from) {
  std::unique_lock lock(mutex_);
  const auto find_free = [this] { return std::ranges::find(lines_, -1, &Line::socket); };
  while (find_free() == lines_.end()) {
    if (const Line* oldest = oldest_waiting()) shutdown(oldest->socket, SHUT_RDWR);
    freed_.wait_for(lock, kLookInterval);
  }
  Line& line = *find_free();
  if (line.thread.joinable()) line.thread.join();
  line.socket = socket;
  line.since = steady_seconds();
  line.waiting = false;
  try {
    line.thread = std::thread([this, &line, from] { attend(line, from); });
  } catch (const std::system_error& error) {
    log::warning("no thread for an HTTP request: {}", error.what());
    hang_up(line);
  }
}

void Acceptor::attend(Line& line, const Address& from) {
  try {
    Caller caller(line.socket, from, line.waiting);
    serve_(caller);
    caller.part();
  } catch (const std::exception& error) {
    log::warning("an HTTP request from {} failed: {}", to_string(from), error.what());
  }
  const std::scoped_lock lock(mutex_);
  hang_up(line);
}

void Acceptor::hang_up(Line& line) {
  close(std::exchange(line.socket, -1));
  freed_.notify_one();
}

Acceptor::Line* Acceptor::oldest_waiting() {
  Line* oldest = nullptr;
  for (Line& line : lines_) {
    if (line.waiting && (oldest == nullptr || line.since < oldest->since)) oldest = &line;
  }
  return oldest;
}

}  // namespace switchback
