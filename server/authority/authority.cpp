#include "server/authority/authority.h"

#include <utility>

#include "common/core/assert.h"
#include "common/sim/spawn_search.h"
#include "server/authority/replication/replication.h"
#include "server/authority/sessions/sessions.h"
#include "server/authority/simulation/placement.h"
#include "server/authority/simulation/rope_release.h"
#include "server/authority/simulation/simulation.h"

namespace switchback {

// Simulation, replication and sessions each know only those that are declared before it.
struct Authority::Parts {
  Parts(Transport& link, std::shared_ptr<const Level> level,
        const std::vector<OfferedVehicle>& vehicles, AuthoritySettings chosen)
      : transport(link),
        settings(std::move(chosen)),
        simulation(std::move(level), vehicles, settings,
                   [this](VehicleId gone) {
                     sessions.seating().on_despawn(gone);
                     sessions.players().set_ai_driver(gone, "");
                   }),
        replication(link, simulation, settings, statistics),
        sessions(link, settings, statistics, simulation, replication) {}

  Transport& transport;
  const AuthoritySettings settings;
  AuthorityStatistics statistics;
  Simulation simulation;
  Replication replication;
  Sessions sessions;
  RopeRelease rope_release;
  DriverQueries drivers;
};

Authority::Authority(Transport& transport, std::shared_ptr<const Level> level,
                     const std::vector<OfferedVehicle>& vehicles,
                     const AuthoritySettings& settings) {
  // Before the world is built, so that their peaks of memory do not add up.
  Bytes level_blob = pack_level(*level);
  parts_ = std::make_unique<Parts>(transport, std::move(level), vehicles, settings);
  ContentServer& content = parts_->replication.content();
  content.add(std::move(level_blob));
  for (const OfferedVehicle& vehicle : vehicles) content.add(pack_vehicle(vehicle.params));
  parts_->drivers.is_manned = [this](VehicleId vehicle) {
    return player_drives(vehicle) || !parts_->simulation.is_parked(vehicle);
  };
  park_level_vehicles(parts_->simulation);
}

Authority::~Authority() = default;

void Authority::tick(double now) {
  Simulation& simulation = parts_->simulation;
  Replication& replication = parts_->replication;
  Sessions& sessions = parts_->sessions;

  // What the last step calls for.
  simulation.apply_damage(parts_->drivers);
  simulation.respawn_stray_vehicles();

  // What the players ask for.
  sessions.receive(now);
  simulation.apply_due_commands();
  sessions.seating().move_cameras();
  sessions.seating().despawn_abandoned();
  sessions.apply_inputs();

  // The step.
  simulation.brake_parked_and_held();
  parts_->rope_release.update(simulation);
  separate_placed_vehicles(simulation);
  simulation.step();

  // What the clients are told of it.
  replication.collect_changes();
  sessions.queue_snapshots();
  replication.send_snapshots(now);
  sessions.players().send_roster_changes(world().tick(), sessions.connections().size());
  replication.content().send_chunks();
  parts_->transport.flush(now);
}

void Authority::limit_snapshot_rate(int rate) { parts_->replication.limit_snapshot_rate(rate); }

void Authority::dismiss_all(const Reason& reason) {
  parts_->sessions.connections().dismiss_all(reason);
}

void Authority::follow(const Authority& earlier) {
  SB_ASSERT(world().tick() == parts_->settings.first_tick);
  Parts& old = *earlier.parts_;
  parts_->statistics = old.statistics;
  parts_->sessions.players().follow(old.sessions.players());
  set_admission_filter(old.sessions.connections().filter());
  set_admin_token(old.sessions.tuning().token());
  // What was parked is parked again, under new ids.
  parts_->simulation.follow(old.simulation);
  park_level_vehicles(parts_->simulation);
}

bool Authority::kick(std::uint32_t player, const Reason& reason) {
  Player* found = parts_->sessions.players().find(player);
  if (found != nullptr) parts_->sessions.connections().kick(*found, reason);
  return found != nullptr;
}

void Authority::set_admission_filter(AdmissionFilter filter) {
  parts_->sessions.connections().set_filter(std::move(filter));
}

void Authority::enforce_admission_filter() {
  const AdmissionFilter& filter = parts_->sessions.connections().filter();
  if (!filter) return;
  for (const PlayerDetails& player : player_details()) {
    if (const auto reason = filter(player.key, player.host)) kick(player.number, *reason);
  }
}

void Authority::set_admin_token(const std::string& token) {
  parts_->sessions.tuning().set_token(token);
}

std::vector<PlayerDetails> Authority::player_details() const {
  std::vector<PlayerDetails> all;
  for (const Player& player : parts_->sessions.players().all()) {
    all.push_back({.number = player.number,
                   .name = player.name,
                   .spectator = player.offer == nullptr,
                   .key = player.identity,
                   .host = player.address,
                   .vehicle = player.view().vehicle});
    if (const PlayerConnection* connection = parts_->sessions.connections().find(player.peer)) {
      all.back().state = connection->playing ? PlayerState::kPlaying : PlayerState::kLoading;
      all.back().round_trip = parts_->replication.round_trip(player.peer);
    }
  }
  return all;
}

PlayerCounts Authority::player_counts() const {
  Connections& connections = parts_->sessions.connections();
  PlayerCounts count{.away = parts_->sessions.players().size() - connections.size()};
  for (const PlayerConnection& each : connections.all())
    ++(each.playing ? count.playing : count.loading);
  return count;
}

std::span<const double> Authority::round_trips() const { return parts_->sessions.round_trips(); }
const World& Authority::world() const { return parts_->simulation.world(); }
const TickRecord& Authority::last_tick() const { return parts_->simulation.last_tick(); }
std::vector<RosterEntry> Authority::roster() const { return parts_->sessions.players().roster(); }
std::span<const Bytes> Authority::blobs() const { return parts_->replication.content().blobs(); }
const AuthorityStatistics& Authority::statistics() const { return parts_->statistics; }
bool Authority::is_held(VehicleId vehicle) const { return parts_->simulation.is_held(vehicle); }

std::vector<RosterEntry> Authority::players() const {
  std::vector<RosterEntry> entries;
  entries.reserve(parts_->sessions.players().size());
  for (const Player& each : parts_->sessions.players().all())
    entries.push_back(each.roster_entry());
  return entries;
}

std::span<const std::uint32_t> Authority::arrivals() const {
  return parts_->sessions.connections().arrivals();
}

std::span<const std::uint32_t> Authority::departures() const {
  return parts_->sessions.connections().departures();
}

std::span<const PlayerMessage> Authority::player_messages() const {
  return parts_->sessions.player_messages();
}

std::uint32_t Authority::driver_of(VehicleId vehicle) const {
  const VehicleState* state = world().find(vehicle);
  if (state == nullptr) return 0;
  const Player* driver = parts_->sessions.seating().occupant(*state, SeatRole::kDriver);
  return driver != nullptr ? driver->number : 0;
}

std::set<VehicleId> Authority::bystanders(const std::function<bool(VehicleId)>& competes) const {
  return parts_->sessions.seating().bystanders(competes);
}

bool Authority::has_player(PeerId peer) const {
  return parts_->sessions.connections().find(peer) != nullptr;
}

std::vector<ModelId> Authority::listed_models() const {
  std::vector<ModelId> models;
  for (const Offer& offer : parts_->simulation.offers()) {
    if (offer.is_listed()) models.push_back(offer.current);
  }
  return models;
}

std::optional<ModelId> Authority::level_model(const std::string& name) const {
  const Offer* offer = find_level_offer(parts_->simulation.offers(), name);
  return offer != nullptr ? std::optional(offer->current) : std::nullopt;
}

ContentHash Authority::level_hash() const { return parts_->replication.content().infos()[0].hash; }

ContentHash Authority::model_hash(ModelId model) const {
  return parts_->replication.content().infos().at(std::size_t{1} + number_of(model)).hash;
}

std::optional<PublicKey> Authority::key_of(std::uint32_t player) const {
  const Player* found = parts_->sessions.players().find(player);
  return found != nullptr ? found->identity : std::nullopt;
}

VehicleId Authority::spawn(ModelId model, const std::optional<Placement>& placement) {
  return parts_->simulation.spawn(model, placement ? *placement : find_spawn(world(), model));
}

void Authority::drive(VehicleId vehicle, const Input& input) {
  parts_->simulation.drive(vehicle, input);
}

void Authority::park(VehicleId vehicle) { parts_->simulation.park(vehicle); }
void Authority::hold(VehicleId vehicle, Tick until) { parts_->simulation.hold(vehicle, until); }
void Authority::apply(const Change& change) { parts_->simulation.apply(change); }

void Authority::set_intentions(std::function<std::optional<double>(VehicleId)> heading_of) {
  parts_->drivers.intended_heading = std::move(heading_of);
}

void Authority::set_fair_play(std::function<bool(VehicleId by, VehicleId victim)> is_fair) {
  parts_->drivers.is_fair = std::move(is_fair);
}

void Authority::set_reservations(
    std::function<std::optional<std::uint32_t>(VehicleId)> reserved_for) {
  parts_->sessions.seating().set_reservations(std::move(reserved_for));
}

void Authority::list_driver(VehicleId vehicle, const std::string& name) {
  if (world().find(vehicle) == nullptr) return;
  parts_->sessions.players().set_ai_driver(vehicle, name);
  if (!name.empty()) parts_->sessions.seating().forget_last_driver(vehicle);
}

Tick Authority::schedule(const Change& change) {
  const Command command = parts_->simulation.schedule(change);
  broadcast(command);
  return command.tick;
}

std::optional<Tick> Authority::reload(std::size_t offer, const VehicleParams& params) {
  SB_ASSERT(offer < parts_->simulation.offers().size());
  return parts_->sessions.tuning().reload(parts_->simulation.offers()[offer], params);
}

GameValues& Authority::values() { return parts_->replication.value_feed().values(); }
const GameValues& Authority::values() const { return parts_->replication.value_feed().values(); }

std::span<const GameValues::Addressed> Authority::value_changes() const {
  return parts_->replication.value_feed().changes();
}

void Authority::announce(const Reason& text) { broadcast(ServerNotice{plain_reason(text)}); }

void Authority::notify(std::uint32_t player, const Reason& text) {
  send(player, ServerNotice{plain_reason(text)});
}

void Authority::refuse(std::uint32_t player, const Reason& reason) {
  send(player, Refusal{plain_reason(reason)});
}

void Authority::send(std::uint32_t player, const ServerMessage& message) {
  const Player* found = parts_->sessions.players().find(player);
  if (found != nullptr) parts_->replication.send(found->peer, message);
}

void Authority::broadcast(const ServerMessage& message) { parts_->replication.broadcast(message); }
std::vector<UnseatedPlayer> Authority::take_unseated_players() {
  return parts_->sessions.seating().take_unseated_players();
}

void Authority::answer_debug_draw_requests(
    const std::function<AiDebugDraw(const Vec3& eye)>& draw) {
  parts_->sessions.answer_debug_draw_requests(draw);
}

}  // namespace switchback
