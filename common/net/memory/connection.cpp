#include "common/net/memory/connection.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/net/datagram.h"

namespace switchback::memory {
namespace {

using Kind = ProtocolCommand::Kind;

constexpr std::size_t kWindow = 65536;
constexpr std::size_t kMaxCommands = 32;  // in a datagram
constexpr double kFirstRtt = 0.5;

// The sizes of ENet's commands.
std::size_t size_of(const ProtocolCommand& command) {
  switch (command.kind) {
    case Kind::kConnect:
      return 48;
    case Kind::kAccept:
      return 44;
    case Kind::kReliable:
      return (command.split ? 24 : 6) + command.bytes.size();
    case Kind::kPing:
      return 4;
    default:
      return 8 + command.bytes.size();
  }
}

bool wants_acknowledgment(const ProtocolCommand& command) {
  return command.kind == Kind::kReliable || command.kind == Kind::kPing;
}

}  // namespace

std::size_t Datagram::size() const {
  if (commands.size() == 1 && commands[0].kind == Kind::kState)
    return kStateOverhead + commands[0].bytes.size();
  std::size_t total =
      kIpAndUdpHeaderSize + (std::ranges::any_of(commands, wants_acknowledgment) ? 4 : 2);
  for (const ProtocolCommand& command : commands) total += size_of(command);
  return total;
}

void Connection::send(Channel channel, ByteView message) {
  const auto index = static_cast<std::size_t>(channel);
  if (channel == Channel::kState) {
    send_once({.sequence = ++next_sequence_[index], .bytes = {message.begin(), message.end()}});
    return;
  }
  const bool split = message.size() > kMaxUnsplitSize;
  for (bool last = false; !last;) {
    const ByteView part = message.first(std::min(message.size(), kMaxUnsplitSize));
    message = message.subspan(part.size());
    last = message.empty();
    queue_reliable({.kind = Kind::kReliable,
                    .channel = index,
                    .bytes = {part.begin(), part.end()},
                    .split = split,
                    .last = last});
  }
}

void Connection::queue_reliable(ProtocolCommand command) {
  command.sequence = next_sequence_[command.channel]++;
  backlog_ += command.bytes.size();
  waiting_.push_back(std::move(command));
}

std::vector<ProtocolCommand> Connection::take_due(double now) {
  if (in_transit_.empty() && waiting_.empty() && now - pinged_at_ >= kPingInterval) {
    pinged_at_ = now;
    queue_reliable({.kind = Kind::kPing, .channel = kChannelCount});
  }
  const double rtt = rtt_.value_or(kFirstRtt);
  const double longest_wait = longest_retry_wait(rtt, newest_state_ == 0, bytes_in_transit_);
  std::vector<ProtocolCommand> due;
  for (Unacknowledged& sent : in_transit_) {
    sent.wait = std::min(sent.wait, longest_wait);
    if (now - sent.command.sent_at <= sent.wait + 0.001) continue;
    sent.command.sent_at = now;
    sent.wait = 2 * sent.wait + 0.001;
    due.push_back(sent.command);
  }
  while (!waiting_.empty() && bytes_in_transit_ + waiting_.front().bytes.size() <= kWindow) {
    ProtocolCommand command = std::move(waiting_.front());
    waiting_.pop_front();
    command.sent_at = now;
    bytes_in_transit_ += command.bytes.size();
    due.push_back(command);
    in_transit_.push_back({std::move(command), rtt + 4 * rtt_variation_});
  }
  for (ProtocolCommand& command : unreliable_) due.push_back(std::move(command));
  unreliable_.clear();
  return due;
}

std::vector<Datagram> Connection::flush(double now) {
  std::vector<Datagram> datagrams;
  std::size_t room = 0;
  std::vector<ProtocolCommand> due = take_due(now);
  // ENet sends acknowledgments as it receives, so they share no datagram with what follows.
  const auto is_ack = [](const ProtocolCommand& command) { return command.kind == Kind::kAck; };
  std::ranges::stable_partition(due, is_ack);
  for (ProtocolCommand& command : due) {
    if (room > 0 && is_ack(datagrams.back().commands.back()) && !is_ack(command)) room = 0;
    if (size_of(command) > room || datagrams.back().commands.size() == kMaxCommands) {
      datagrams.emplace_back();
      room = kMtu - 4;
    }
    room -= size_of(command);
    datagrams.back().commands.push_back(std::move(command));
  }
  return datagrams;
}

void Connection::receive(const Datagram& datagram, double now, PeerId peer, EventQueue* events) {
  last_received_at_ = now;
  for (const ProtocolCommand& command : datagram.commands) {
    if (wants_acknowledgment(command)) {
      send_once({.kind = Kind::kAck,
                 .channel = command.channel,
                 .sequence = command.sequence,
                 .sent_at = command.sent_at});
    }
    if (command.kind == Kind::kAck) on_acknowledgment(command, now);
    if (command.kind == Kind::kReliable) on_reliable(command, peer, events);
    if (command.kind == Kind::kState && is_new_state(command.sequence) && events != nullptr) {
      events->add_message(peer, Channel::kState, command.bytes);
    }
  }
}

bool Connection::is_new_state(std::uint64_t sequence) {
  if (sequence + kSeenWindow <= newest_state_) return false;
  while (newest_state_ < sequence) seen_states_[++newest_state_ % kSeenWindow] = false;
  if (seen_states_[sequence % kSeenWindow]) return false;
  seen_states_[sequence % kSeenWindow] = true;
  return true;
}

void Connection::on_acknowledgment(const ProtocolCommand& ack, double now) {
  const double sample = now - ack.sent_at;
  const double mean = rtt_.value_or(sample);
  rtt_variation_ = rtt_ ? 0.75 * rtt_variation_ + 0.25 * std::abs(sample - mean) : sample / 2;
  rtt_ = mean + (sample - mean) / 8;

  const auto sent = std::ranges::find_if(in_transit_, [&](const Unacknowledged& other) {
    return other.command.channel == ack.channel && other.command.sequence == ack.sequence;
  });
  if (sent == in_transit_.end()) return;
  bytes_in_transit_ -= sent->command.bytes.size();
  backlog_ -= sent->command.bytes.size();
  in_transit_.erase(sent);
}

void Connection::on_reliable(const ProtocolCommand& command, PeerId peer, EventQueue* events) {
  Incoming& incoming = incoming_[command.channel];
  if (command.sequence >= incoming.next) incoming.out_of_order.emplace(command.sequence, command);
  while (const auto next = incoming.out_of_order.extract(incoming.next)) {
    ++incoming.next;
    append(incoming.message, next.mapped().bytes);
    if (!next.mapped().last) continue;
    if (events != nullptr) {
      events->add_message(peer, static_cast<Channel>(command.channel), incoming.message);
    }
    incoming.message.clear();
  }
}

}  // namespace switchback::memory
