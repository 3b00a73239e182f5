#include "server/authority/authority.h"

#include <algorithm>
#include <utility>

#include "common/core/random.h"
#include "common/core/workers.h"
#include "common/sim/spawning.h"
#include "server/authority/host.h"

namespace switchback {

namespace {

constexpr double kSketchInterval = 0.08;  // s

}  // namespace

Authority::Authority(Transport& transport, std::shared_ptr<const Level> level,
                     const std::vector<OfferedVehicle>& vehicles,
                     const AuthoritySettings& settings) {
  // Before the world is built, so that their peaks of memory do not add up.
  Bytes level_blob = pack_level(*level);
  host_ = std::make_unique<Host>(transport, settings, World(std::move(level), settings.tick_rate),
                                 StateLog(settings.tick_rate));
  Host& host = *host_;
  host.workers = std::make_shared<const Workers>(settings.threads);
  host.world.set_workers(host.workers);
  host.desks.resize(static_cast<std::size_t>(host.workers->threads()));
  host.world.restore({.tick = settings.first_tick});
  host.next_phase = static_cast<int>(Random(settings.seed).below(settings.tick_rate));
  host.round_trips.reserve(settings.max_players);
  host.library.add(std::move(level_blob));
  for (const OfferedVehicle& vehicle : vehicles) {
    const ModelId model = add_model(host, vehicle.params, pack_vehicle(vehicle.params));
    host.offers.push_back({vehicle.name, model, model, vehicle.availability, vehicle.path});
  }
  host.crewing.is_manned = [this](VehicleId vehicle) {
    return player_drives(vehicle) || !host_->left_to_players.contains(vehicle);
  };
  park_level_vehicles(host);
}

Authority::~Authority() = default;

void Authority::tick(double now) {
  Host& host = *host_;
  host.now = now;
  host.arrivals.clear();
  host.round_trips.clear();
  judge_blows(host);
  respawn_vehicles(host);
  receive_messages(host);
  expire_players(host);
  apply_due_commands(host);
  follow_players(host);
  clear_abandoned(host);
  take_inputs(host);
  untie_ropes(host);
  separate_placed_vehicles(host);
  step_world(host);
  send_snapshots(host);
  send_roster_changes(host);
  send_content(host);
  host.transport.flush(now);
}

void Authority::limit_snapshot_rate(int rate) {
  host_->snapshot_rate = std::clamp(rate, 1, host_->settings.snapshot_rate);
}

void Authority::dismiss_all(const std::string& reason) {
  while (!host_->clients.empty()) dismiss(*host_, host_->clients.keys().front(), reason);
  while (!host_->strangers.empty()) dismiss(*host_, host_->strangers.begin()->first, reason);
}

const World& Authority::world() const { return host_->world; }
const TickRecord& Authority::last_tick() const { return host_->last; }
std::span<const Bytes> Authority::blobs() const { return host_->library.blobs(); }
const AuthorityStatistics& Authority::statistics() const { return host_->statistics; }

std::vector<RosterEntry> Authority::players() const {
  std::vector<RosterEntry> entries;
  entries.reserve(host_->players.size());
  for (const auto& [number, player] : host_->players.entries())
    entries.push_back(roster_entry(player));
  return entries;
}

std::vector<RosterEntry> Authority::roster() const {
  std::vector<RosterEntry> entries = players();
  for (const auto& [vehicle, entry] : host_->ai_drivers) entries.push_back(entry);
  return entries;
}

std::span<const std::uint32_t> Authority::arrivals() const { return host_->arrivals; }

std::uint32_t Authority::driver_of(VehicleId vehicle) const {
  const Crew* crew = host_->crews.find(vehicle);
  const VehicleState* state = world().find(vehicle);
  if (crew == nullptr || state == nullptr) return 0;
  const auto seat = seat_of_role(*host_, *state, SeatRole::kDriver);
  return seat ? (*crew)[*seat] : 0;
}

std::set<VehicleId> Authority::bystanders(const std::function<bool(VehicleId)>& competes) const {
  std::set<VehicleId> found;
  const auto add = [&](VehicleId id) {
    return world().find(id) != nullptr && !competes(id) && found.insert(id).second;
  };
  for (const auto& [number, player] : host_->players.entries()) {
    add(player.vehicle);
    for (const VehicleId id : player.owned) add(id);
  }
  for (const VehicleId id : host_->driven_by_players) {
    if (!host_->ai_drivers.contains(id)) add(id);
  }
  for (bool grew = true; std::exchange(grew, false);) {
    for (const VehicleState& vehicle : world().state().vehicles) {
      if (found.contains(vehicle.tow.tug) && add(vehicle.id)) grew = true;
    }
  }
  return found;
}

bool Authority::has_player(PeerId peer) const { return host_->clients.contains(peer); }

bool Authority::is_held(VehicleId vehicle) const {
  return held_until(*host_, vehicle) >= host_->next_tick();
}

std::vector<ModelId> Authority::listed_models() const {
  std::vector<ModelId> models;
  for (const Offer& offer : host_->offers) {
    if (offer.availability == Availability::kListed) models.push_back(offer.current);
  }
  return models;
}

std::optional<ModelId> Authority::level_model(const std::string& name) const {
  const Offer* offer = level_offer(*host_, name);
  return offer != nullptr ? std::optional(offer->current) : std::nullopt;
}

VehicleId Authority::spawn(ModelId model, const std::optional<Placement>& placement) {
  return spawn_vehicle(*host_, model, placement ? *placement : find_spawn(host_->world, model));
}

void Authority::drive(VehicleId vehicle, const Input& input) {
  host_->left_to_players.erase(vehicle);
  host_->coming.inputs.push_back({vehicle, quantized(input)});
}

void Authority::park(VehicleId vehicle) {
  if (world().find(vehicle) != nullptr) host_->left_to_players.emplace(vehicle);
}

void Authority::hold(VehicleId vehicle, Tick until) { host_->holds[vehicle] = until; }

void Authority::set_intentions(std::function<std::optional<double>(VehicleId)> heading_of) {
  host_->crewing.intended_heading = std::move(heading_of);
}

void Authority::set_fair_play(std::function<bool(VehicleId by, VehicleId victim)> is_fair) {
  host_->crewing.is_fair = std::move(is_fair);
}

void Authority::set_reservations(
    std::function<std::optional<std::uint32_t>(VehicleId)> reserved_for) {
  host_->reserved_for = std::move(reserved_for);
}

void Authority::list_driver(VehicleId vehicle, const std::string& name) {
  list_ai_driver(*host_, vehicle, name);
}

void Authority::apply(const Change& change) { apply_change(*host_, change); }

Tick Authority::schedule(const Change& change) { return schedule_change(*host_, change); }

std::optional<Tick> Authority::reload(std::size_t offer, const VehicleParams& params) {
  return refit_offer(*host_, host_->offers.at(offer), params);
}

void Authority::announce(const std::string& text) {
  broadcast(Chat{"", plain_text(text, kMaxChatSize)});
}

void Authority::send(std::uint32_t player, const ServerMessage& message) {
  const Player* found = host_->players.find(player);
  if (found != nullptr && found->peer != kNoPeer) switchback::send(*host_, found->peer, message);
}

void Authority::broadcast(const ServerMessage& message) { switchback::broadcast(*host_, message); }

std::vector<Walker> Authority::take_walkers() {
  std::vector<Walker> walkers;
  for (auto& [number, player] : host_->players.entries()) {
    const bool calling = std::exchange(player.calling, false);
    if (player.peer == kNoPeer || player.vehicle != kNoVehicle || !player.camera) continue;
    if (world().find(player.last_driven) == nullptr) continue;
    walkers.push_back({number, *player.camera, player.last_driven, calling,
                       host_->crews.contains(player.last_driven)});
  }
  return walkers;
}

void Authority::answer_sketches(const std::function<Sketch(const Vec3& eye)>& sketch) {
  Host& host = *host_;
  for (auto& [peer, client] : host.clients.entries()) {
    if (!client.wants_sketch || host.now < client.sketch_due) continue;
    client.wants_sketch = false;
    client.sketch_due = host.now + kSketchInterval;
    const Player& player = host.players.at(client.player);
    const VehicleState* near =
        world().find(player.vehicle != kNoVehicle ? player.vehicle : player.watched);
    const Vec3 eye = player.camera.value_or(near != nullptr ? near->body.position : Vec3());
    // Not out of its snapshots' budget, or looking would change what it looks at.
    host.transport.send(peer, Channel::kMessages, encode_message(ServerMessage(sketch(eye))));
  }
}

void Authority::refuse(std::uint32_t player, const std::string& reason) {
  send(player, Refusal{plain_text(reason, kMaxReasonSize)});
}

}  // namespace switchback
