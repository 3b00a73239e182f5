// The server's UDP socket, which stays through changes of level. It carries the encrypted
// connections and the status queries.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "common/net/query/status_responder.h"
#include "common/net/secure_transport.h"

namespace switchback {

struct ServerOptions;

class GameSocket {
 public:
  // Both functions are called during polls. Throws std::runtime_error when the address cannot be
  // bound.
  GameSocket(const ServerOptions& options, const ServerCredentials& credentials,
             const std::function<ServerStatus()>& status,
             const std::function<bool(PeerId)>& is_admitted);
  GameSocket(const GameSocket&) = delete;
  GameSocket& operator=(const GameSocket&) = delete;

  Transport& transport() { return *transport_; }
  const Address& address() const { return address_; }  // as bound
  const PublicKey& public_key() const { return credentials_->identity.public_key; }
  // Datagrams that were rejected before they reached a session.
  std::uint64_t rejected_datagrams() const { return udp_->traffic().rejected; }
  // For those who connect from now on.
  void set_password(const std::string& password) { credentials_->password = password; }
  // Waits a second at most for disconnected clients to receive the reason.
  void flush_disconnects();

 private:
  std::shared_ptr<ServerCredentials> credentials_;
  StatusResponder responder_;
  Address address_;
  const Transport* udp_ = nullptr;  // beneath `transport_`
  std::unique_ptr<Transport> transport_;
};

}  // namespace switchback
