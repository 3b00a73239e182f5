#include "common/net/enet/enet_host.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "common/core/assert.h"
#include "common/net/datagram.h"
#include "common/net/enet/datagram_filter.h"
#include "common/net/enet/state_datagram.h"

namespace switchback {
namespace {

constexpr int kSlotBits = 12;  // the low bits of a PeerId; the rest is a serial number
constexpr enet_uint32 kDatagramsPerService = 256;  // ENet's own limit
constexpr int kMaxServices = 64;                   // in one poll, so that a flood cannot hold it
constexpr enet_uint32 kEnetTimeoutMs = 60'000;     // out of the way of our own, which is by silence
constexpr double kLongestClosing = 30;             // s
// Our pings go with kState messages, which spares each a datagram. ENet sends its own only on a
// connection that has none of those.
constexpr auto kIdlePingIntervalMs = static_cast<enet_uint32>(1000 * kPingInterval) + 250;

#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t kBlocksPerPeer = 0;  // the sanitizer must see each one freed
#else
constexpr std::size_t kBlocksPerPeer = 4;
#endif

// ENet's callbacks have no pointer for their user.
thread_local EnetHost* servicing = nullptr;
thread_local BlockPool* pool_in_use = nullptr;

struct PoolScope {
  explicit PoolScope(BlockPool& pool) : before(std::exchange(pool_in_use, &pool)) {}
  PoolScope(const PoolScope&) = delete;
  PoolScope& operator=(const PoolScope&) = delete;
  ~PoolScope() { pool_in_use = before; }

  BlockPool* before;
};

bool start_enet() {
  ENetCallbacks callbacks{};
  callbacks.malloc = [](std::size_t size) {
    return pool_in_use != nullptr ? pool_in_use->allocate(size) : std::malloc(size);
  };
  callbacks.free = [](void* block) {
    pool_in_use != nullptr ? pool_in_use->deallocate(block) : std::free(block);
  };
  return enet_initialize_with_callbacks(ENET_VERSION, &callbacks) == 0;
}

void cap_retry_waits(ENetPeer& peer, bool joining) {
  const auto longest = static_cast<enet_uint32>(
      1000 * longest_retry_wait(peer.roundTripTime / 1000.0, joining, peer.reliableDataInTransit));
  for (ENetListIterator node = enet_list_begin(&peer.sentReliableCommands);
       node != enet_list_end(&peer.sentReliableCommands); node = enet_list_next(node)) {
    auto& command = *reinterpret_cast<ENetOutgoingCommand*>(node);
    if (command.roundTripTimeout <= longest) continue;
    command.roundTripTimeout = longest;
    peer.nextTimeout = command.sentTime;
  }
}

// Notes the number of a kState message in ENet's own window, by ENet's rule, so that a message is
// taken once whichever of us reads it. Returns false for a repeat, or one from before the window.
bool mark_seen(ENetPeer& peer, std::uint16_t number) {
  constexpr unsigned kWindow = ENET_PEER_UNSEQUENCED_WINDOW_SIZE;
  const auto ahead = static_cast<std::uint16_t>(number - peer.incomingUnsequencedGroup);
  if (ahead >= ENET_PEER_FREE_UNSEQUENCED_WINDOWS * kWindow) return false;
  if (ahead >= kWindow) {
    peer.incomingUnsequencedGroup = static_cast<std::uint16_t>(number - number % kWindow);
    std::ranges::fill(peer.unsequencedWindow, 0);
  }
  enet_uint32& word = peer.unsequencedWindow[number % kWindow / 32];
  const enet_uint32 bit = 1U << number % 32;
  return (std::exchange(word, word | bit) & bit) == 0;
}

}  // namespace

EnetHost::EnetHost(const Address& bind, std::size_t slot_count, bool is_server)
    : is_server_(is_server), slots_(slot_count), pool_(kBlocksPerPeer * slot_count) {
  SB_ASSERT(slot_count >= 1 && slot_count <= ENET_PROTOCOL_MAXIMUM_PEER_ID);
  static const bool kStarted = start_enet();
  const ENetAddress address = to_enet(bind);
  if (kStarted) host_ = enet_host_create(&address, slot_count, kChannelCount, 0, 0);
  if (host_ == nullptr) {
    throw std::runtime_error(
        fmt::format("cannot open UDP {}: {}", to_string(bind), take_socket_error().message()));
  }
  filter_unreadable_datagrams(host_->socket);
  host_->mtu = kMtu;
  for (std::size_t i = 0; i < slot_count; ++i) host_->peers[i].mtu = kMtu;
  host_->maximumPacketSize = 2 * kMaxReliableSize;
  host_->maximumWaitingData = is_server ? kMaxReliableSize : 2 * kMaxBacklog;
  send_state_datagrams(*host_);
  host_->intercept = &EnetHost::intercept;
  if (slot_count > 1) batches_ = make_datagram_batches(host_->socket);
}

EnetHost::~EnetHost() {
  disconnect_all_now();
  enet_host_destroy(host_);
}

Address EnetHost::address() const {
  ENetAddress address{};
  enet_socket_get_address(host_->socket, &address);
  return from_enet(address);
}

void EnetHost::disconnect_all_now() {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    enet_peer_disconnect_now(&host_->peers[i], static_cast<enet_uint32>(slots_[i].close_reason));
  }
}

int EnetHost::intercept(ENetHost* host, ENetEvent* /*event*/) {
  const Address from = from_enet(host->receivedAddress);
  const ByteView datagram{host->receivedData, host->receivedDataLength};
  if (servicing->receive_state(from, datagram)) return 1;
  const FilterResult result = servicing->filter(from, datagram);
  if (result == FilterResult::kRejected) ++servicing->traffic_.rejected;
  return result == FilterResult::kPassToEnet ? 0 : 1;
}

bool EnetHost::receive_state(const Address& from, ByteView datagram) {
  const std::optional<StateDatagram> state = read_state_datagram(datagram);
  if (!state || state->slot >= slots_.size()) return false;
  Slot& slot = slots_[state->slot];
  ENetPeer& peer = host_->peers[state->slot];
  if (peer.state == ENET_PEER_STATE_DISCONNECTED || from_enet(peer.address) != from ||
      peer.incomingSessionID != state->session) {
    return false;
  }
  slot.last_received_at = now_;
  slot.joining = false;
  if (slot.phase != Slot::Phase::kOpen || peer.state != ENET_PEER_STATE_CONNECTED) return true;
  // It must not overtake a message that came bundled, and that ENet still holds.
  ENetEvent held{.type = ENET_EVENT_TYPE_RECEIVE, .peer = &peer};
  while ((held.packet = enet_peer_receive(&peer, &held.channelID)) != nullptr) on_event(held);
  if (mark_seen(peer, state->number)) events_.add_message(slot.id, Channel::kState, state->message);
  return true;
}

void EnetHost::service(double now) {
  const PoolScope pool_scope(pool_);
  const BatchScope batching(batches_.get());
  now_ = now;
  events_.clear();
  servicing = this;
  for (int round = 0; round < kMaxServices; ++round) {
    // An error or an empty datagram ends a round early. Only "would block" means no more.
    take_socket_error();
    const bool failed = enet_host_service(host_, nullptr, 0) < 0;
    const bool more = failed || take_socket_error() != std::errc::operation_would_block ||
                      host_->totalReceivedPackets >= kDatagramsPerService;
    count_traffic();
    ENetEvent event{};
    while (enet_host_check_events(host_, &event) > 0) on_event(event);
    if (!more) break;
  }
  servicing = nullptr;
  for (std::size_t i = 0; i < slots_.size(); ++i) update_slot(i);
}

void EnetHost::on_event(const ENetEvent& event) {
  const std::size_t index = event.peer->incomingPeerID;
  const Slot& slot = slots_[index];
  if (event.type == ENET_EVENT_TYPE_CONNECT) {
    open(index);
  } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
    drop(index, reason_from_code(event.data));
  } else {
    if (slot.phase == Slot::Phase::kOpen) {
      events_.add_message(slot.id, static_cast<Channel>(event.channelID),
                          {event.packet->data, event.packet->dataLength});
    }
    enet_packet_destroy(event.packet);
  }
}

void EnetHost::open(std::size_t index) {
  Slot& slot = slots_[index];
  if (slot.phase == Slot::Phase::kOpen)
    events_.add_disconnected(slot.id, DisconnectReason::kClosed);
  if (slot.id == kNoPeer) ++connection_count_;
  slot = {.phase = Slot::Phase::kOpen,
          .id = PeerId{(++serial_ << kSlotBits) | index},
          .since = now_,
          .last_received_at = now_,
          .pinged_at = now_};
  ENetPeer* peer = &host_->peers[index];
  // Left on, the throttle drops snapshots whenever the round trip rises.
  enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                               ENET_PEER_PACKET_THROTTLE_SCALE, 0);
  enet_peer_timeout(peer, 0, kEnetTimeoutMs, kEnetTimeoutMs);
  enet_peer_ping_interval(peer, kIdlePingIntervalMs);
  events_.add_connected(slot.id);
}

void EnetHost::update_slot(std::size_t index) {
  Slot& slot = slots_[index];
  ENetPeer& peer = host_->peers[index];
  if (peer.state == ENET_PEER_STATE_DISCONNECTED) {
    if (slot.phase != Slot::Phase::kFree) drop(index, DisconnectReason::kClosed);
    return;
  }
  if (slot.phase == Slot::Phase::kFree) {
    slot = {.phase = Slot::Phase::kHalfOpen, .since = now_, .last_received_at = now_};
  }
  cap_retry_waits(peer, slot.joining);
  const double age = now_ - slot.since;
  if (now_ - slot.last_received_at > kPeerTimeout ||
      (slot.phase == Slot::Phase::kHalfOpen && age > kPeerTimeout) ||
      (slot.phase == Slot::Phase::kClosing && age > kLongestClosing)) {
    drop(index, DisconnectReason::kTimedOut);
  } else if (slot.backlog > kMaxBacklog) {
    drop(index, DisconnectReason::kOverLimit);
  } else if (slot.phase == Slot::Phase::kClosing && slot.backlog == 0) {
    enet_peer_disconnect(&peer, static_cast<enet_uint32>(slot.close_reason));  // repeats do nothing
  }
}

void EnetHost::drop(std::size_t index, DisconnectReason reason) {
  const Slot& slot = slots_[index];
  if (slot.phase == Slot::Phase::kOpen) events_.add_disconnected(slot.id, reason);
  if (slot.id != kNoPeer) {
    enet_peer_disconnect_now(&host_->peers[index], static_cast<enet_uint32>(reason));
  }
  release(index);
}

void EnetHost::release(std::size_t index) {
  enet_peer_reset(&host_->peers[index]);
  if (slots_[index].id != kNoPeer) --connection_count_;
  slots_[index] = {};
}

const ENetPeer* EnetHost::mark_received(const Address& from, ByteView datagram) {
  const std::optional<std::size_t> index = addressed_slot(datagram);
  if (!index || *index >= slots_.size()) return nullptr;
  const ENetPeer& peer = host_->peers[*index];
  if (peer.channels == nullptr && peer.state != ENET_PEER_STATE_DISCONNECTING) return nullptr;
  if (from_enet(peer.address) != from) return nullptr;
  slots_[*index].last_received_at = now_;
  return &peer;
}

std::size_t EnetHost::slot_of(PeerId peer) {
  return static_cast<std::uint64_t>(peer) & ((1U << kSlotBits) - 1);
}

std::optional<std::size_t> EnetHost::find_open(PeerId peer) const {
  const std::size_t index = slot_of(peer);
  const bool is_open = index < slots_.size() && slots_[index].id == peer &&
                       slots_[index].phase == Slot::Phase::kOpen;
  return is_open ? std::optional(index) : std::nullopt;
}

void EnetHost::send(PeerId peer, Channel channel, ByteView message) {
  check_message_size(message.size(), channel, is_server_);
  const std::optional<std::size_t> index = find_open(peer);
  if (!index || slots_[*index].backlog > kMaxBacklog) return;
  const PoolScope pool_scope(pool_);
  const bool reliable = channel != Channel::kState;
  ENetPacket* packet =
      enet_packet_create(message.data(), message.size(),
                         reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
  if (packet == nullptr) throw std::bad_alloc();
  if (reliable) {
    slots_[*index].backlog += message.size();
    packet->userData = &slots_[*index];
    packet->freeCallback = [](ENetPacket* done) {
      static_cast<Slot*>(done->userData)->backlog -= done->dataLength;
    };
  } else {
    ping_if_due(*index);
  }
  if (enet_peer_send(&host_->peers[*index], static_cast<enet_uint8>(channel), packet) != 0) {
    enet_packet_destroy(packet);
  }
}

void EnetHost::ping_if_due(std::size_t index) {
  ENetPeer& peer = host_->peers[index];
  if (now_ - slots_[index].pinged_at < kPingInterval) return;
  slots_[index].pinged_at = now_;
  if (enet_list_empty(&peer.sentReliableCommands)) enet_peer_ping(&peer);
}

void EnetHost::send_raw(const Address& to, ByteView datagram) {
  const ENetAddress address = to_enet(to);
  ENetBuffer buffer{};
  buffer.data = const_cast<std::uint8_t*>(datagram.data());  // ENet only reads it
  buffer.dataLength = datagram.size();
  enet_socket_send(host_->socket, &address, &buffer, 1);
  ++traffic_.datagrams_sent;
  traffic_.bytes_sent += datagram.size() + kIpAndUdpHeaderSize;
}

void EnetHost::flush(double /*now*/) {
  const PoolScope pool_scope(pool_);
  const BatchScope batching(batches_.get());
  // ENet drops a datagram that the kernel refuses, as for want of a route, and stops at that peer.
  for (std::size_t attempt = 0; attempt < slots_.size(); ++attempt) {
    take_socket_error();
    enet_host_flush(host_);
    const std::error_code error = take_socket_error();
    if (!error || error == std::errc::operation_would_block) break;
  }
  count_traffic();
}

// ENet's counters have 32 bits, so they are emptied into ours.
void EnetHost::count_traffic() {
  const std::uint64_t sent = std::exchange(host_->totalSentPackets, 0);
  const std::uint64_t received = std::exchange(host_->totalReceivedPackets, 0);
  traffic_.datagrams_sent += sent;
  traffic_.datagrams_received += received;
  traffic_.bytes_sent += std::exchange(host_->totalSentData, 0) + sent * kIpAndUdpHeaderSize;
  traffic_.bytes_received +=
      std::exchange(host_->totalReceivedData, 0) + received * kIpAndUdpHeaderSize;
}

void EnetHost::disconnect(PeerId peer, DisconnectReason reason) {
  const std::optional<std::size_t> index = find_open(peer);
  if (!index) return;
  Slot& slot = slots_[*index];
  slot.phase = Slot::Phase::kClosing;
  slot.since = now_;
  slot.close_reason = reason;
  // Otherwise `update_slot` does it. ENet's own "later" queues the disconnect while it receives,
  // and drops it unsent if the peer's comes next, which leaves that peer waiting for an answer.
  if (slot.backlog == 0) {
    enet_peer_disconnect(&host_->peers[*index], static_cast<enet_uint32>(reason));
  }
}

bool EnetHost::closing() const {
  return std::ranges::find(slots_, Slot::Phase::kClosing, &Slot::phase) != slots_.end();
}

std::optional<PeerInfo> EnetHost::info(PeerId peer) const {
  const std::optional<std::size_t> index = find_open(peer);
  if (!index) return std::nullopt;
  return PeerInfo{.address = from_enet(host_->peers[*index].address),
                  .backlog = slots_[*index].backlog};
}

}  // namespace switchback
