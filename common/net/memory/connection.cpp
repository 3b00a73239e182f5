#include "common/net/memory/connection.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/net/datagram.h"

namespace switchback::memory {
namespace {

using Kind = Piece::Kind;

constexpr std::size_t kWindow = 65536;
constexpr std::size_t kMaxPieces = 32;  // in a datagram
constexpr double kPingInterval = 0.5;
constexpr double kFirstRtt = 0.5;

// The sizes of ENet's commands.
std::size_t size_of(const Piece& piece) {
  switch (piece.kind) {
    case Kind::kKnock:
      return 48;
    case Kind::kAccept:
      return 44;
    case Kind::kReliable:
      return (piece.split ? 24 : 6) + piece.bytes.size();
    case Kind::kPing:
      return 4;
    default:
      return 8 + piece.bytes.size();
  }
}

bool wants_acknowledgment(const Piece& piece) {
  return piece.kind == Kind::kReliable || piece.kind == Kind::kPing;
}

}  // namespace

std::size_t Datagram::size() const {
  std::size_t total =
      kIpAndUdpHeaderSize + (std::ranges::any_of(pieces, wants_acknowledgment) ? 4 : 2);
  for (const Piece& piece : pieces) total += size_of(piece);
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

void Connection::queue_reliable(Piece piece) {
  piece.sequence = next_sequence_[piece.channel]++;
  backlog_ += piece.bytes.size();
  waiting_.push_back(std::move(piece));
}

std::vector<Piece> Connection::take_due(double now) {
  if (in_transit_.empty() && waiting_.empty() && now - pinged_at_ >= kPingInterval) {
    queue_reliable({.kind = Kind::kPing, .channel = kChannelCount});
  }
  const double rtt = rtt_.value_or(kFirstRtt);
  std::vector<Piece> due;
  for (Unacknowledged& sent : in_transit_) {
    if (now - sent.piece.sent_at <= sent.wait + 0.001) continue;
    sent.piece.sent_at = now;
    sent.wait = std::min(2 * sent.wait + 0.001, longest_retry_wait(rtt));
    due.push_back(sent.piece);
  }
  while (!waiting_.empty() && bytes_in_transit_ + waiting_.front().bytes.size() <= kWindow) {
    Piece piece = std::move(waiting_.front());
    waiting_.pop_front();
    piece.sent_at = now;
    bytes_in_transit_ += piece.bytes.size();
    due.push_back(piece);
    in_transit_.push_back({std::move(piece), rtt + 4 * rtt_variation_});
  }
  for (Piece& piece : unreliable_) due.push_back(std::move(piece));
  unreliable_.clear();
  return due;
}

std::vector<Datagram> Connection::flush(double now) {
  std::vector<Datagram> datagrams;
  std::size_t room = 0;
  for (Piece& piece : take_due(now)) {
    if (size_of(piece) > room || datagrams.back().pieces.size() == kMaxPieces) {
      datagrams.emplace_back();
      room = kMtu - 4;
    }
    room -= size_of(piece);
    datagrams.back().pieces.push_back(std::move(piece));
  }
  return datagrams;
}

void Connection::receive(const Datagram& datagram, double now, PeerId peer, EventQueue* events) {
  heard_at_ = now;
  for (const Piece& piece : datagram.pieces) {
    if (wants_acknowledgment(piece)) {
      send_once({.kind = Kind::kAck,
                 .channel = piece.channel,
                 .sequence = piece.sequence,
                 .sent_at = piece.sent_at});
    }
    if (piece.kind == Kind::kAck) take_acknowledgment(piece, now);
    if (piece.kind == Kind::kReliable) take_reliable(piece, peer, events);
    if (piece.kind == Kind::kState && is_new_state(piece.sequence) && events != nullptr) {
      events->add_message(peer, Channel::kState, piece.bytes);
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

void Connection::take_acknowledgment(const Piece& ack, double now) {
  const double sample = now - ack.sent_at;
  const double mean = rtt_.value_or(sample);
  rtt_variation_ = rtt_ ? 0.75 * rtt_variation_ + 0.25 * std::abs(sample - mean) : sample / 2;
  rtt_ = mean + (sample - mean) / 8;
  pinged_at_ = now;

  const auto sent = std::ranges::find_if(in_transit_, [&](const Unacknowledged& other) {
    return other.piece.channel == ack.channel && other.piece.sequence == ack.sequence;
  });
  if (sent == in_transit_.end()) return;
  bytes_in_transit_ -= sent->piece.bytes.size();
  backlog_ -= sent->piece.bytes.size();
  in_transit_.erase(sent);
}

void Connection::take_reliable(const Piece& piece, PeerId peer, EventQueue* events) {
  Incoming& incoming = incoming_[piece.channel];
  if (piece.sequence >= incoming.next) incoming.early.emplace(piece.sequence, piece);
  while (const auto next = incoming.early.extract(incoming.next)) {
    ++incoming.next;
    append(incoming.message, next.mapped().bytes);
    if (!next.mapped().last) continue;
    if (events != nullptr) {
      events->add_message(peer, static_cast<Channel>(piece.channel), incoming.message);
    }
    incoming.message.clear();
  }
}

}  // namespace switchback::memory
