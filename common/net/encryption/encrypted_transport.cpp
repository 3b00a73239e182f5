#include "common/net/encryption/encrypted_transport.h"

#include <sodium/crypto_auth_hmacsha256.h>

#include <utility>

#include "common/core/prefetch.h"
#include "common/net/datagram.h"

namespace switchback {

noise::Hash password_proof(std::string_view password, const noise::Hash& handshake_hash) {
  noise::Hash proof{};
  crypto_auth_hmacsha256(proof.data(), bytes_of(password).data(), password.size(),
                         handshake_hash.data());
  return proof;
}

EncryptedTransport::EncryptedTransport(std::unique_ptr<Transport> inner, bool is_server)
    : inner_(std::move(inner)), is_server_(is_server) {}

std::span<const TransportEvent> EncryptedTransport::poll(double now) {
  now_ = now;
  events_.clear();
  for_each_prefetching(
      inner_->poll(now), [&](const TransportEvent& event) { prefetch_object(find(event.peer)); },
      [&](const TransportEvent& event) {
        if (const Session* session = find(event.peer)) prefetch_object(session->cipher.get());
      },
      [&](const TransportEvent& event) { on_event(event); });
  after_messages();
  if (now >= next_sweep_) {
    next_sweep_ = now + 1;
    end_late_handshakes();
  }
  return events_.events();
}

void EncryptedTransport::on_event(const TransportEvent& event) {
  if (event.type == TransportEvent::Type::kConnected) {
    Session& session = sessions_.emplace(event.peer);
    session.started_at = now_;
    last_connected_ = event.peer;
    on_connected(event.peer, session);
  } else if (event.type == TransportEvent::Type::kMessage) {
    if (Session* session = find(event.peer)) {
      on_message(event.peer, *session, event.channel, event.message);
    }
  } else if (!is_server_ && last_connected_ == kNoPeer) {
    events_.add_disconnected(event.peer, event.reason);
  } else {
    forget(event.peer, event.reason);
  }
}

void EncryptedTransport::end_late_handshakes() {
  std::vector<PeerId> late;
  for (const auto& [peer, session] : sessions_.entries()) {
    if (!session.connected && now_ - session.started_at > kHandshakeTimeout) late.push_back(peer);
  }
  for (const PeerId peer : late) end(peer, DisconnectReason::kTimedOut);
}

void EncryptedTransport::send(PeerId peer, Channel channel, ByteView message) {
  // Before sealing, which would use up a counter that the peer then waits for.
  check_message_size(message.size() + kMaxCipherOverhead, channel, is_server_);
  const Session* session = find(peer);
  if (session == nullptr || !session->connected) return;
  session->cipher->seal(channel, message, scratch_);
  inner_->send(peer, channel, scratch_);
}

std::optional<ByteView> EncryptedTransport::open(PeerId peer, Session& session, Channel channel,
                                                 ByteView message) {
  if (session.cipher && session.cipher->open(channel, message, scratch_)) return scratch_;
  count_rejection();
  if (channel != Channel::kState) end(peer, DisconnectReason::kNotGenuine);
  return std::nullopt;
}

void EncryptedTransport::finish_handshake(Session& session) {
  session.identity = session.handshake->remote_key();
  session.cipher = std::make_unique<MessageCipher>(session.handshake->split());
  session.handshake.reset();
}

void EncryptedTransport::report_connected(PeerId peer, Session& session) {
  if (!std::exchange(session.connected, true)) events_.add_connected(peer);
}

void EncryptedTransport::end(PeerId peer, DisconnectReason reason) {
  inner_->disconnect(peer, reason);
  forget(peer, reason);
}

// A server's owner never hears of a peer that did not get through the handshake.
void EncryptedTransport::forget(PeerId peer, DisconnectReason reason) {
  const Session* session = find(peer);
  if (session != nullptr && (session->connected || !is_server_))
    events_.add_disconnected(peer, reason);
  sessions_.erase(peer);
}

void EncryptedTransport::disconnect(PeerId peer, DisconnectReason reason) {
  inner_->disconnect(peer, reason);
  sessions_.erase(peer);
}

std::optional<PeerInfo> EncryptedTransport::info(PeerId peer) const {
  const Session* session = sessions_.find(peer);
  if (session == nullptr || !session->connected) return std::nullopt;
  std::optional<PeerInfo> found = inner_->info(peer);
  if (found) found->identity = session->identity;
  return found;
}

Traffic EncryptedTransport::traffic() const {
  Traffic total = inner_->traffic();
  total.rejected += rejected_;
  return total;
}

}  // namespace switchback
