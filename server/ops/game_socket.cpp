#include "server/ops/game_socket.h"

#include <chrono>
#include <thread>
#include <utility>

#include "common/net/udp_transport.h"
#include "common/platform/clock.h"
#include "common/platform/log.h"
#include "server/ops/options.h"

namespace switchback {

// Connections beyond the players, so that a full server can still say why it refuses.
constexpr std::size_t kSparePeers = 64;
constexpr double kDisconnectTimeout = 1;  // s

GameSocket::GameSocket(const ServerOptions& options, const ServerCredentials& credentials,
                       const std::function<ServerStatus()>& status,
                       const std::function<bool(PeerId)>& is_admitted)
    : credentials_(std::make_shared<ServerCredentials>(credentials)), responder_([this, status] {
        ServerStatus answer = status();
        answer.info.password = !credentials_->password.empty();
        if (answer.info.password) answer.players.clear();  // who is here is for those who may join
        return answer;
      }) {
  const auto answer = [this](const Address& from, ByteView query) {
    return responder_.answer(from, query, steady_seconds());
  };
  UdpServer server =
      listen_udp({.bind = options.bind,
                  .max_peers = options.authority.max_players + kSparePeers,
                  .max_per_host = options.authority.max_per_address + kSparePeers / 4,
                  .limit_private = options.authority.limit_private,
                  .answer_query = answer,
                  .is_admitted = is_admitted});
  address_ = server.address;
  udp_ = server.transport.get();
  transport_ = secure_server(std::move(server.transport), credentials_);
  log::info("the server's key is {}", to_hex(credentials.identity.public_key));
}

void GameSocket::flush_disconnects() {
  const double deadline = steady_seconds() + kDisconnectTimeout;
  while (transport_->closing() && steady_seconds() < deadline) {
    transport_->poll(steady_seconds());
    transport_->flush(steady_seconds());
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace switchback
