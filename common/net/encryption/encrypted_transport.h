// What a secure server and client have in common: a session for each peer, and sealed messages.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "common/core/sorted_table.h"
#include "common/net/encryption/message_cipher.h"
#include "common/net/event_queue.h"
#include "common/net/token_bucket.h"

namespace switchback {

inline constexpr std::string_view kHandshakePrologue = "Switchback 1";
inline constexpr double kHandshakeTimeout = 30;  // s

// What a client sends in place of the password. It is of no use in any other session.
noise::Hash password_proof(std::string_view password, const noise::Hash& handshake_hash);

class EncryptedTransport : public Transport {
 public:
  std::span<const TransportEvent> poll(double now) override;
  void send(PeerId peer, Channel channel, ByteView message) override;
  void flush(double now) override { inner_->flush(now); }
  void disconnect(PeerId peer, DisconnectReason reason) override;
  bool closing() const override { return inner_->closing(); }
  std::size_t max_unreliable_size() const override {
    return inner_->max_unreliable_size() - kMaxCipherOverhead;
  }
  std::size_t overhead() const override {
    return inner_->overhead() + cipher_overhead(Channel::kState);
  }
  std::optional<PeerInfo> info(PeerId peer) const override;
  Traffic traffic() const override;
  LinkSpec* link() override { return inner_->link(); }

 protected:
  struct RateBuckets {
    TokenBucket messages;
    TokenBucket bytes;
  };
  struct Session {
    double started_at = 0;
    std::unique_ptr<noise::Handshake> handshake;
    Bytes pending;  // a handshake message that waits its turn
    std::unique_ptr<MessageCipher> cipher;
    PublicKey identity{};
    bool connected = false;     // as far as the owner has been told
    bool acknowledged = false;  // a client has had the server's first reliable message
    RateBuckets state_buckets;
    RateBuckets reliable_buckets;
  };

  EncryptedTransport(std::unique_ptr<Transport> inner, bool is_server);

  virtual void on_connected(PeerId peer, Session& session) = 0;
  // This and `after_messages` may `end` a session.
  virtual void on_message(PeerId peer, Session& session, Channel channel, ByteView message) = 0;
  virtual void after_messages() {}

  // Nothing if it is not genuine, which on a reliable channel ends the session. Valid until the
  // next call.
  std::optional<ByteView> open(PeerId peer, Session& session, Channel channel, ByteView message);
  static void finish_handshake(Session& session);
  // To the owner, once.
  void report_connected(PeerId peer, Session& session);
  void end(PeerId peer, DisconnectReason reason);
  void count_rejection() { ++rejected_; }

  Session* find(PeerId peer) { return sessions_.find(peer); }
  Transport& inner() { return *inner_; }
  EventQueue& events() { return events_; }
  double now() const { return now_; }

 private:
  void on_event(const TransportEvent& event);
  void forget(PeerId peer, DisconnectReason reason);
  void end_late_handshakes();

  std::unique_ptr<Transport> inner_;
  bool is_server_;
  SortedTable<PeerId, Session> sessions_;
  EventQueue events_;
  Bytes scratch_;
  double now_ = 0;
  double next_sweep_ = -1e300;
  std::uint64_t rejected_ = 0;
  PeerId last_connected_ = kNoPeer;
};

}  // namespace switchback
