#include "tests/support/session/session.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "common/net/secure_transport.h"
#include "common/platform/log.h"

namespace switchback {
namespace {

// Clients run this many times for each tick of the server, as with a frame rate that high.
constexpr int kFramesPerTick = 4;
constexpr double kJoinPatience = 60;

}  // namespace

Session::Session(const SessionSetup& setup)
    : network(setup.seed),
      listener(secure_server(network.listen())),
      authority(*listener, setup.level, setup.vehicles, setup.settings),
      now_(setup.start_time) {
  log::set_level(log::Level::kWarning);
}

SessionClient& Session::connect(std::string_view link, ReplicaSettings settings, std::uint32_t host,
                                const Identity& identity) {
  SessionClient& client = clients.emplace_back();
  client.identity = identity;
  client.transport = secure_client(
      network.connect(link.empty() ? LinkSpec() : parse_link_spec(link), host), {identity});
  client.replica = std::make_unique<Replica>(*client.transport, std::move(settings));
  return client;
}

SessionClient& Session::join(std::string_view link, ReplicaSettings settings,
                             const Identity& identity) {
  SessionClient& client = connect(link, std::move(settings), 0, identity);
  const Replica& replica = *client.replica;
  const auto shows_own = [&] {
    return replica.phase() == Phase::kPlaying &&
           (client.id() == kNoVehicle || replica.find(client.id()) != nullptr);
  };
  run_until([&] { return shows_own() || replica.phase() == Phase::kEnded; }, kJoinPatience);
  if (!shows_own()) throw std::runtime_error("the client did not join: " + replica.end_reason());
  return client;
}

void Session::kill(SessionClient& client) {
  client.link().cut = true;
  clients.remove_if([&](const SessionClient& each) { return &each == &client; });
}

void Session::tick() {
  for (int frame = 0; frame < kFramesPerTick; ++frame) {
    run_clients();
    now_ += world().tick_seconds() / kFramesPerTick;
  }
  if (server_stalled) return;
  authority.tick(now_);
  if (after_server_tick) after_server_tick();
}

void Session::run(double seconds) {
  for (auto left = std::llround(seconds * world().tick_rate()); left > 0; --left) tick();
}

std::optional<double> Session::run_until(const std::function<bool()>& done, double most_seconds) {
  const double start = now_;
  while (!done()) {
    if (now_ - start >= most_seconds) return std::nullopt;
    tick();
  }
  return now_ - start;
}

void Session::run_clients() {
  for (SessionClient& client : clients) {
    while (!client.stalled && client.replica->advance(now_, client.input)) {
      if (client.after_tick) client.after_tick(client);
    }
  }
}

void ErrorProbe::record(const Replica& replica) {
  std::vector<ShownPosition>& shown_then = shown_[replica.tick()];
  for (const ShownVehicle& shown : replica.vehicles()) {
    shown_then.push_back({{.tick = replica.tick(),
                           .viewer = replica.own_vehicle(),
                           .vehicle = shown.state.id,
                           .corrected_by = shown.corrected_by,
                           .teleported = shown.teleported},
                          shown.state.body.position,
                          shown.state.respawns});
  }
}

std::vector<ErrorSample> ErrorProbe::compare(const World& world) {
  std::vector<ErrorSample> samples;
  for (ShownPosition& shown : shown_[world.tick()]) {
    const VehicleState* truth = world.find(shown.sample.vehicle);
    const VehicleState* viewer = world.find(shown.sample.viewer);
    if (truth == nullptr) continue;
    ErrorSample& sample = samples.emplace_back(shown.sample);
    sample.error = distance(shown.position, truth->body.position);
    sample.range = viewer != nullptr ? distance(viewer->body.position, truth->body.position) : 0;
    sample.speed = length(truth->body.velocity);
    sample.respawned = shown.respawns != truth->respawns;
  }
  shown_.erase(shown_.begin(), shown_.upper_bound(world.tick()));
  return samples;
}

double percentile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const double rank = std::ceil(share * static_cast<double>(values.size()));
  const auto place = values.begin() + std::max<std::ptrdiff_t>(std::lround(rank) - 1, 0);
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace switchback
