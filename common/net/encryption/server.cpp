#include <deque>
#include <map>
#include <utility>

#include "common/net/encryption/encrypted_transport.h"
#include "common/net/encryption/secrets.h"
#include "common/net/secure_transport.h"

namespace switchback {
namespace {

struct ChannelLimits {
  RateLimit messages;
  RateLimit bytes;
};
// Room for an input packet on every tick at the highest tick rate. The excess is dropped.
constexpr ChannelLimits kStateLimits{{1500, 1500}, {512 << 10, 512 << 10}};
// Nothing reliable may be dropped, so the excess ends the connection.
constexpr ChannelLimits kReliableLimits{{100, 400}, {64 << 10, 256 << 10}};
// Of wrong passwords, from one host.
constexpr RateLimit kGuessLimit{1.0 / 12, 5};
constexpr RateLimit kProxyGuessLimit{2, 100};
constexpr std::size_t kMaxGuessingHosts = 4096;
// Each takes up to three curve multiplications, so many new peers must not all run in one tick.
constexpr int kHandshakeStepsPerPoll = 12;

class SecureServer final : public EncryptedTransport {
 public:
  SecureServer(std::unique_ptr<Transport> inner,
               std::shared_ptr<const ServerCredentials> credentials)
      : EncryptedTransport(std::move(inner), true), credentials_(std::move(credentials)) {}

 private:
  void on_connected(PeerId /*peer*/, Session& /*session*/) override {}

  void on_message(PeerId peer, Session& session, Channel channel, ByteView message) override {
    if (!is_allowed(session, channel, message.size())) {
      count_rejection();
      if (channel != Channel::kState) end(peer, DisconnectReason::kOverLimit);
    } else if (!session.cipher && channel == Channel::kMessages && session.pending.empty() &&
               !message.empty()) {
      session.pending.assign(message.begin(), message.end());
      waiting_.push_back(peer);
    } else if (const std::optional<ByteView> plain = open(peer, session, channel, message)) {
      events().add_message(peer, channel, *plain);
    }
  }

  bool is_allowed(Session& session, Channel channel, std::size_t size) const {
    const bool reliable = channel != Channel::kState;
    const ChannelLimits& limits = reliable ? kReliableLimits : kStateLimits;
    RateBuckets& buckets = reliable ? session.reliable_buckets : session.state_buckets;
    return buckets.messages.take(limits.messages, now()) &&
           buckets.bytes.take(limits.bytes, now(), static_cast<double>(size));
  }

  void after_messages() override {
    for (int steps = 0; steps < kHandshakeStepsPerPoll && !waiting_.empty(); waiting_.pop_front()) {
      const PeerId peer = waiting_.front();
      Session* session = find(peer);
      if (session == nullptr) continue;
      ++steps;
      const Bytes message = std::exchange(session->pending, {});
      const std::optional<DisconnectReason> refusal =
          session->handshake ? verify_last_message(peer, *session, message)
                             : answer_first_message(peer, *session, message);
      if (refusal) {
        count_rejection();
        end(peer, *refusal);
      }
    }
  }

  std::optional<DisconnectReason> answer_first_message(PeerId peer, Session& session,
                                                       ByteView message) {
    session.handshake = std::make_unique<noise::Handshake>(
        false, bytes_of(kHandshakePrologue), credentials_->identity, generate_identity());
    const std::optional<Bytes> reply =
        session.handshake->read(message) ? session.handshake->write({}) : std::nullopt;
    if (!reply) return DisconnectReason::kNotGenuine;
    inner().send(peer, Channel::kMessages, *reply);
    return std::nullopt;
  }

  std::optional<DisconnectReason> verify_last_message(PeerId peer, Session& session,
                                                      ByteView message) {
    const noise::Hash expected = password_proof(credentials_->password, session.handshake->hash());
    const std::optional<Bytes> proof = session.handshake->read(message);
    const std::optional<PeerInfo> origin = inner().info(peer);
    if (!origin || !proof || proof->size() != expected.size() ||
        !is_canonical(session.handshake->remote_key())) {
      return DisconnectReason::kNotGenuine;
    }
    if (!credentials_->password.empty()) {
      const bool right = same_secret(*proof, expected);
      if (const auto refusal = check_password_attempt(origin->address.host, right)) return refusal;
    }
    finish_handshake(session);
    report_connected(peer, session);
    send(peer, Channel::kMessages, {});
    return std::nullopt;
  }

  // X25519 ignores a key's top bit, which would give one player two names.
  static bool is_canonical(const PublicKey& key) { return key.back() < 0x80; }

  // A host that is out of guesses is refused whether or not it is right, or it would still learn.
  std::optional<DisconnectReason> check_password_attempt(std::uint32_t host, bool right) {
    const RateLimit& limit =
        credentials_->behind_proxy && (Address{host}.is_private() || Address{host}.is_loopback())
            ? kProxyGuessLimit
            : kGuessLimit;
    const auto known = guesses_.find(host);
    if (known != guesses_.end() && !known->second.has(limit, now())) {
      return DisconnectReason::kTooManyGuesses;
    }
    if (right) return std::nullopt;
    std::erase_if(guesses_, [&](const auto& entry) { return entry.second.full(now()); });
    if (guesses_.size() >= kMaxGuessingHosts) guesses_.erase(guesses_.begin());
    guesses_[host].take(limit, now());
    return DisconnectReason::kWrongPassword;
  }

  std::shared_ptr<const ServerCredentials> credentials_;
  std::deque<PeerId> waiting_;
  std::map<std::uint32_t, TokenBucket> guesses_;
};

}  // namespace

std::unique_ptr<Transport> secure_server(std::unique_ptr<Transport> inner,
                                         ServerCredentials credentials) {
  return secure_server(std::move(inner),
                       std::make_shared<const ServerCredentials>(std::move(credentials)));
}

std::unique_ptr<Transport> secure_server(std::unique_ptr<Transport> inner,
                                         std::shared_ptr<const ServerCredentials> credentials) {
  return std::make_unique<SecureServer>(std::move(inner), std::move(credentials));
}

}  // namespace switchback
