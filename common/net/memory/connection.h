// One end of an in-memory connection. It follows ENet: messages share datagrams, long ones are
// split, each reliable command is acknowledged or sent again, and 64 KiB may be in transit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "common/net/event_queue.h"
#include "common/net/transport.h"

namespace switchback::memory {

// One of the parts of a datagram, as ENet has them.
struct ProtocolCommand {
  enum class Kind : std::uint8_t { kConnect, kAccept, kState, kReliable, kPing, kAck, kClose };

  Kind kind = Kind::kState;
  std::size_t channel = 0;  // kChannelCount for pings
  std::uint64_t sequence = 0;
  Bytes bytes;
  bool split = false;  // part of a longer message
  bool last = true;    // of its message
  double sent_at = 0;  // an acknowledgment echoes it
  DisconnectReason reason = DisconnectReason::kClosed;
};

struct Datagram {
  std::vector<ProtocolCommand> commands;

  // On a real wire, with every header.
  std::size_t size() const;
};

class Connection {
 public:
  explicit Connection(double now) : last_received_at_(now), pinged_at_(now) {}

  void send(Channel channel, ByteView message);
  void send_once(ProtocolCommand command) { unreliable_.push_back(std::move(command)); }
  std::vector<Datagram> flush(double now);
  // Adds the messages that the datagram completes to `events`, unless that is null.
  void receive(const Datagram& datagram, double now, PeerId peer, EventQueue* events);

  std::size_t backlog() const { return backlog_; }
  double last_received_at() const { return last_received_at_; }

 private:
  static constexpr std::size_t kSeenWindow = 1024;

  struct Unacknowledged {
    ProtocolCommand command;
    double wait = 0;
  };
  struct Incoming {
    std::uint64_t next = 0;
    std::map<std::uint64_t, ProtocolCommand> out_of_order;
    Bytes message;
  };

  void queue_reliable(ProtocolCommand command);
  std::vector<ProtocolCommand> take_due(double now);
  void on_acknowledgment(const ProtocolCommand& ack, double now);
  bool is_new_state(std::uint64_t sequence);
  void on_reliable(const ProtocolCommand& command, PeerId peer, EventQueue* events);

  std::vector<ProtocolCommand> unreliable_;
  std::deque<ProtocolCommand> waiting_;
  std::deque<Unacknowledged> in_transit_;
  std::array<std::uint64_t, kChannelCount + 1> next_sequence_{};
  std::array<Incoming, kChannelCount> incoming_;
  std::vector<bool> seen_states_ = std::vector<bool>(kSeenWindow);
  std::uint64_t newest_state_ = 0;
  std::size_t backlog_ = 0;
  std::size_t bytes_in_transit_ = 0;
  std::optional<double> rtt_;
  double rtt_variation_ = 0;
  double last_received_at_;
  double pinged_at_;
};

}  // namespace switchback::memory
