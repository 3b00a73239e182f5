#include "client/bots/server_connection.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "client/replica/replica.h"
#include "common/net/secure_transport.h"
#include "common/net/udp_transport.h"
#include "common/platform/log.h"
#include "common/platform/stop_signal.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

template <class Condition>
void advance_while(Replica& replica, double timeout, const Condition& condition) {
  const double end = steady_seconds() + timeout;
  while (condition() && steady_seconds() < end && !stop_requested()) {
    if (!replica.advance(steady_seconds(), {})) {
      std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
  }
}

// A server's first models are its offers, in their order.
std::vector<std::string> seated_offers(const Replica& replica) {
  const World& world = *replica.world();
  const std::span<const std::string> offered = replica.offered_vehicles();
  std::vector<std::string> seated;
  for (std::size_t i = 0; i < std::min(offered.size(), world.model_count()); ++i) {
    if (!seats_of(world.params(static_cast<ModelId>(i))).empty()) seated.push_back(offered[i]);
  }
  return seated;
}

}  // namespace

std::unique_ptr<Transport> secure_with_new_key(std::unique_ptr<Transport> inner,
                                               const BotOptions& options) {
  ClientCredentials credentials{.password = options.password};
  credentials.trusts = [wanted = options.server_key](const PublicKey& key) {
    return !wanted || key == *wanted;
  };
  return secure_client(std::move(inner), std::move(credentials));
}

std::vector<std::string> find_seated_offers(const BotOptions& options) {
  const auto link = options.links.empty() ? std::nullopt : std::optional(options.links.front());
  const auto transport =
      secure_with_new_key(connect_udp({options.server, link, options.seed}), options);
  Replica replica(*transport, {.name = "Bots", .spectate = true, .cache = options.replica.cache});
  advance_while(replica, kJoinTimeout, [&] { return replica.phase() < Phase::kPlaying; });
  std::vector<std::string> seated;
  if (replica.phase() == Phase::kPlaying) {
    seated = seated_offers(replica);
    if (seated.empty()) {
      log::error("the server offers no vehicle with a seat");
    } else {
      log::info("mixing {}", fmt::join(seated, ", "));
    }
  } else {
    log::error("could not ask for the server's vehicles: {}",
               replica.phase() == Phase::kEnded ? replica.end_reason() : "it did not answer");
  }
  replica.leave();
  advance_while(replica, kGoodbyeTimeout, [&] { return transport->closing(); });
  return seated;
}

}  // namespace switchback
