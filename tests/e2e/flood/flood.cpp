#include "tests/e2e/flood/flood.h"

#include <algorithm>
#include <utility>

#include "common/net/enet/cookie_exchange.h"
#include "common/net/enet/enet_host.h"
#include "common/net/secure_transport.h"
#include "common/platform/clock.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxAttempts = 400;  // at once, each with a socket
constexpr int kJunkPerRound = 40;
// 127.1.0.1 to 127.1.3.250.
constexpr std::uint32_t kFirstNetwork = 0x7f010000;
constexpr std::uint32_t kNetworks = 4;
constexpr std::uint32_t kHostsPerNetwork = 250;

// A client's ENet host at an address of its choosing, which may stop short.
class PartialClient final : public EnetHost {
 public:
  PartialClient(std::uint32_t from, const Address& server, FloodStage stage)
      : EnetHost({from, 0}, 1, false), server_(server), stage_(stage) {}

  std::span<const TransportEvent> poll(double now) override {
    service(now);
    if (!has_cookie_) keep_connecting(now);
    return events().events();
  }
  void send_junk(ByteView datagram) { send_raw(server_, datagram); }
  bool has_cookie() const { return has_cookie_; }

 private:
  FilterResult filter(const Address& from, ByteView datagram) override {
    if (mark_received(from, datagram) != nullptr) return FilterResult::kPassToEnet;
    if (const std::optional<CookieReply> reply = decode_cookie_message(datagram))
      exchange_.accept_reply(*reply);
    return FilterResult::kHandled;
  }

  void keep_connecting(double now) {
    const CookieExchange::Step step = exchange_.next(now);
    if (step == CookieExchange::Step::kSendRequest)
      send_raw(server_, encode_cookie_message(exchange_.request()));
    has_cookie_ = step == CookieExchange::Step::kConnect;
    if (!has_cookie_ || stage_ == FloodStage::kCookieRequest) return;
    const ENetAddress address = to_enet(server_);
    enet_host_connect(&host(), &address, kChannelCount, exchange_.request().cookie);
  }

  Address server_;
  FloodStage stage_;
  CookieExchange exchange_;
  bool has_cookie_ = false;
};

}  // namespace

struct Flood::Attempt {
  FloodStage stage = FloodStage::kCookieRequest;
  PartialClient* client = nullptr;  // within `transport`
  std::unique_ptr<Transport> transport;
  bool arrived = false;  // at its stage
};

Flood::Flood(std::uint16_t port) : server_{kLoopback, port} {}
Flood::~Flood() = default;

void Flood::round() {
  start_attempt();
  for (int i = 0; i < kJunkPerRound; ++i, ++junk_sent_) attempts_.back().client->send_junk(junk());
  for (Attempt& attempt : attempts_) service(attempt);
}

void Flood::start_attempt() {
  if (attempts_.size() == kMaxAttempts) attempts_.pop_front();
  const std::uint32_t number = started_++;
  const std::uint32_t from =
      kFirstNetwork + (number % kNetworks << 8) + 1 + number / kNetworks % kHostsPerNetwork;
  const auto stage = static_cast<FloodStage>(number % kStageCount);
  auto client = std::make_unique<PartialClient>(from, server_, stage);
  Attempt& attempt = attempts_.emplace_back(Attempt{stage, client.get()});
  attempt.transport = std::move(client);
  if (stage >= FloodStage::kSilence)
    attempt.transport = secure_client(std::move(attempt.transport));
}

void Flood::service(Attempt& attempt) {
  if (attempt.arrived && attempt.stage <= FloodStage::kConnect) return;
  const double now = steady_seconds();
  bool arrived = false;
  for (const TransportEvent& event : attempt.transport->poll(now)) {
    if (event.type == TransportEvent::Type::kDisconnected) {
      evicted_ += event.reason == DisconnectReason::kServerFull ? 1 : 0;
    } else if (event.type == TransportEvent::Type::kMessage) {
      arrived = true;
    } else if (attempt.stage == FloodStage::kHandshake) {
      attempt.transport->send(event.peer, Channel::kMessages, generate_identity().public_key);
    } else {
      if (attempt.stage == FloodStage::kGarbage) {
        attempt.transport->send(event.peer, Channel::kMessages, Bytes(20, 0xff));
      }
      arrived = true;
    }
  }
  attempt.transport->flush(now);
  if (attempt.stage <= FloodStage::kConnect) arrived = attempt.client->has_cookie();
  if (arrived && !std::exchange(attempt.arrived, true))
    ++reached_[static_cast<std::size_t>(attempt.stage)];
}

// Noise of any length up to past the MTU. Half of it starts as a cookie request or a connect does.
Bytes Flood::junk() {
  Bytes bytes(1 + random_.below(1400));
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random_.bits());
  const Bytes start = junk_sent_ % 4 == 0   ? Bytes{0xff, 0xff, 'S', 'B'}
                      : junk_sent_ % 4 == 1 ? Bytes{0x8f, 0xff, 0, 0, 0x82, 0xff}
                                            : Bytes{};
  std::copy_n(start.begin(), std::min(start.size(), bytes.size()), bytes.begin());
  return bytes;
}

}  // namespace switchback
