// TCP connections for HTTP, bounded in number, size and time, so that slow clients hold up no
// others.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>

#include "common/net/address.h"

namespace switchback {

// One client's connection, for one request and its answer.
class Caller {
 public:
  static constexpr std::size_t kMaxRequestSize = 16 << 10;
  static constexpr double kPatience = 5;  // s, for the whole request, and again for the answer

  // It sets `waiting` for as long as it waits for the client.
  Caller(int socket, const Address& address, std::atomic<bool>& waiting);

  // Each gives the number of bytes, or nothing at a limit or an error. Reading 0 is the end.
  std::optional<std::size_t> read(std::span<char> into);
  std::optional<std::size_t> write(std::span<const char> bytes);
  // Lets the client finish. To close with bytes unread would reset it, and lose the answer.
  void part();

  const Address& address() const { return address_; }
  const std::string& received() const { return received_; }

 private:
  std::optional<std::size_t> receive(std::span<char> into, double deadline);
  bool await(short events, double deadline);

  int socket_;
  Address address_;
  std::atomic<bool>& waiting_;
  double read_deadline_;
  std::optional<double> write_deadline_;
  std::string received_;
  std::size_t taken_ = 0;
};

// Gives each connection a thread. When all are taken, the oldest that waits for its client is
// closed to make room.
class Acceptor {
 public:
  static constexpr std::size_t kMaxConnections = 64;

  // Throws std::runtime_error when the address cannot be bound.
  Acceptor(const Address& address, std::function<void(Caller&)> serve);
  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;
  // Closes the connections that wait for their clients, and lets the others finish.
  ~Acceptor();

  const Address& address() const { return address_; }  // as bound

 private:
  struct Line {
    int socket = -1;  // none while it is free
    double since = 0;
    std::atomic<bool> waiting = false;
    std::thread thread;
  };

  void accept_all();
  void assign(int socket, const Address& from);
  void attend(Line& line, const Address& from);
  void hang_up(Line& line);
  Line* oldest_waiting();

  std::function<void(Caller&)> serve_;
  Address address_;
  int socket_;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;  // for the lines' sockets
  std::condition_variable freed_;
  std::array<Line, kMaxConnections> lines_;
  std::thread thread_;
};

}  // namespace switchback
