// Encryption and authentication around any transport. A peer is reported as connected only once it
// has proved its key and any password. docs/internals/security.md gives the bytes and the limits.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "common/net/encryption/identity.h"
#include "common/net/transport.h"

namespace switchback {

struct ServerCredentials {
  Identity identity = generate_identity();
  std::string password;       // empty lets anyone in
  bool behind_proxy = false;  // a private address is many players, and gets more wrong guesses
};

struct ClientCredentials {
  Identity identity = generate_identity();
  std::string password;
  // Asked once, during a `poll`, when the server has proved its key and before it is told anything
  // of ours. False ends the connection with kServerKeyChanged. Without it, any key will do.
  std::function<bool(const PublicKey&)> trusts;
};

std::unique_ptr<Transport> secure_server(std::unique_ptr<Transport> inner,
                                         ServerCredentials credentials = {});
// The owner may change the credentials between polls, for those who connect from then on.
std::unique_ptr<Transport> secure_server(std::unique_ptr<Transport> inner,
                                         std::shared_ptr<const ServerCredentials> credentials);
std::unique_ptr<Transport> secure_client(std::unique_ptr<Transport> inner,
                                         ClientCredentials credentials = {});

}  // namespace switchback
