// Connections that carry messages. A server has many peers; a client has one, its server.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "common/core/bytes.h"
#include "common/core/error_code.h"
#include "common/platform/address.h"

namespace switchback {

struct LinkSpec;

// Starts at 1, and a transport never reuses one. Calls that name a peer that is gone do nothing.
enum class PeerId : std::uint64_t {};
inline constexpr PeerId kNoPeer{0};

using PublicKey = std::array<std::uint8_t, 32>;

enum class Channel : std::uint8_t {
  kState,     // may be lost or reordered, but never repeated
  kMessages,  // reliable and in order
  kContent,   // reliable and in order, apart from kMessages so that bulk does not hold those up
};
inline constexpr std::size_t kChannelCount = 3;

// The most in a UDP payload. It passes through tunnels unsplit.
inline constexpr std::size_t kMtu = 1200;
inline constexpr std::size_t kIpAndUdpHeaderSize = 28;
// ENet splits a longer message, and silently makes it reliable.
inline constexpr std::size_t kMaxUnsplitSize = kMtu - 28;
// Of a datagram with one kState message: IP and UDP, ENet's datagram header, and a number.
inline constexpr std::size_t kStateOverhead = kIpAndUdpHeaderSize + 2 + 2;

// The longest reliable message from a server. Any other fits one datagram.
inline constexpr std::size_t kMaxReliableSize = std::size_t{256} << 10;
// A peer that leaves more reliable bytes than this unacknowledged is dropped.
inline constexpr std::size_t kMaxBacklog = std::size_t{4} << 20;
// Seconds of silence after which a peer is dropped, or a server is given up on.
inline constexpr double kPeerTimeout = 10;

enum class DisconnectReason : std::uint8_t {
  kClosed,  // the other side called `disconnect`, or ended
  kTimedOut,
  kNoAnswer,
  kServerFull,  // of connections, not of players
  kWrongVersion,
  kOverLimit,   // of size, rate or backlog
  kNotGenuine,  // a handshake or a reliable message was malformed or forged
  kServerKeyChanged,
  kWrongPassword,
  kTooManyGuesses,
};

constexpr ErrorCode error_code_of(DisconnectReason reason) {
  constexpr int kFirst = static_cast<int>(ErrorCode::kConnectionClosed);
  static_assert(kFirst + static_cast<int>(DisconnectReason::kTooManyGuesses) ==
                static_cast<int>(ErrorCode::kTooManyPasswords));
  return static_cast<ErrorCode>(kFirst + static_cast<int>(reason));
}

// From the number that a peer sent. One that we do not know is kClosed.
constexpr DisconnectReason reason_from_code(std::uint32_t code) {
  const bool known = code <= static_cast<std::uint32_t>(DisconnectReason::kTooManyGuesses);
  return known ? static_cast<DisconnectReason>(code) : DisconnectReason::kClosed;
}

struct TransportEvent {
  // A client that fails to connect gets kDisconnected with no kConnected before it.
  enum class Type : std::uint8_t { kConnected, kMessage, kDisconnected };

  Type type = Type::kMessage;
  PeerId peer = kNoPeer;
  Channel channel = Channel::kState;
  ByteView message;
  DisconnectReason reason = DisconnectReason::kClosed;
};

// Whole datagrams, with IP, UDP and every other header, acknowledgments and retransmissions.
struct Traffic {
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t datagrams_sent = 0;
  std::uint64_t datagrams_received = 0;
  std::uint64_t rejected = 0;  // datagrams and messages that were forged, malformed or over a limit
};

struct PeerInfo {
  Address address;
  std::optional<PublicKey> identity;  // proved in the handshake, on a secure transport
  std::size_t backlog = 0;            // reliable bytes sent to it and not yet acknowledged
};

// A tick of its owner is: `poll`, any number of `send`, `flush`. Times are seconds on any steady
// clock. Destroying a transport tells its peers, once and unreliably.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  // All that happened since the last call. Valid until the next, whatever is called in between.
  virtual std::span<const TransportEvent> poll(double now) = 0;
  // Queues a copy. A message that is too long throws std::length_error.
  virtual void send(PeerId peer, Channel channel, ByteView message) = 0;
  virtual void flush(double now) = 0;

  // Forgets the peer at once, and no later `poll` names it. It is still sent its queued reliable
  // messages, and then sees `reason`.
  virtual void disconnect(PeerId peer, DisconnectReason reason) = 0;
  void disconnect(PeerId peer) { disconnect(peer, DisconnectReason::kClosed); }
  // Whether a `disconnect` needs more calls of `poll` and `flush` to finish.
  virtual bool closing() const = 0;

  // The longest message that fits one datagram: the limit on kState, and on all that a client
  // sends.
  virtual std::size_t max_unreliable_size() const { return kMaxUnsplitSize; }
  // The bytes of headers on a datagram that holds one kState message.
  virtual std::size_t overhead() const { return kStateOverhead; }
  // Nothing when the peer is gone.
  virtual std::optional<PeerInfo> info(PeerId peer) const = 0;
  virtual Traffic traffic() const = 0;
  // A client's emulated link, which may be changed at any time. Null when there is none.
  virtual LinkSpec* link() { return nullptr; }
};

}  // namespace switchback
