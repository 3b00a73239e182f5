#include <utility>

#include "common/net/encryption/encrypted_transport.h"
#include "common/net/secure_transport.h"

namespace switchback {
namespace {

class SecureClient final : public EncryptedTransport {
 public:
  SecureClient(std::unique_ptr<Transport> inner, ClientCredentials credentials)
      : EncryptedTransport(std::move(inner), false), credentials_(std::move(credentials)) {}

 private:
  void on_connected(PeerId peer, Session& session) override {
    session.handshake = std::make_unique<noise::Handshake>(
        true, bytes_of(kHandshakePrologue), credentials_.identity, generate_identity());
    inner().send(peer, Channel::kMessages, session.handshake->write({}).value_or(Bytes{}));
  }

  // Any sealed message shows that the server has let us in. The first on kMessages says only that.
  void on_message(PeerId peer, Session& session, Channel channel, ByteView message) override {
    if (session.handshake && channel == Channel::kMessages) {
      answer(peer, session, message);
    } else if (const std::optional<ByteView> plain = open(peer, session, channel, message)) {
      report_connected(peer, session);
      const bool is_acknowledgment =
          channel == Channel::kMessages && !std::exchange(session.acknowledged, true);
      if (!is_acknowledgment) events().add_message(peer, channel, *plain);
    }
  }

  void answer(PeerId peer, Session& session, ByteView message) {
    noise::Handshake& handshake = *session.handshake;
    const bool genuine = handshake.read(message).has_value();
    if (genuine && credentials_.trusts && !credentials_.trusts(handshake.remote_key())) {
      end(peer, DisconnectReason::kServerKeyChanged);
      return;
    }
    const noise::Hash proof = password_proof(credentials_.password, handshake.hash());
    const std::optional<Bytes> reply = genuine ? handshake.write(proof) : std::nullopt;
    if (!reply) {
      end(peer, DisconnectReason::kNotGenuine);
      return;
    }
    inner().send(peer, Channel::kMessages, *reply);
    finish_handshake(session);
  }

  ClientCredentials credentials_;
};

}  // namespace

std::unique_ptr<Transport> secure_client(std::unique_ptr<Transport> inner,
                                         ClientCredentials credentials) {
  return std::make_unique<SecureClient>(std::move(inner), std::move(credentials));
}

}  // namespace switchback
