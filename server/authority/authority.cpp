#include "server/authority/authority.h"

#include <algorithm>
#include <utility>

#include "common/core/assert.h"
#include "common/core/error.h"
#include "common/sim/spawn_search.h"
#include "server/authority/simulation/placement.h"

namespace switchback {

Authority::Authority(Transport& transport, std::shared_ptr<const Level> level,
                     const std::vector<OfferedVehicle>& vehicles, const AuthoritySettings& settings)
    : Authority(pack_level(*level), transport, level, vehicles, settings) {}

// The level is packed before the world is built, so that their peaks of memory do not add up.
Authority::Authority(Bytes level_blob, Transport& transport, std::shared_ptr<const Level> level,
                     const std::vector<OfferedVehicle>& vehicles, AuthoritySettings settings)
    : transport_(transport),
      settings_(std::move(settings)),
      simulation_(std::move(level), vehicles, settings_, [this](VehicleId gone) {
        sessions_.seating().on_despawn(gone);
        sessions_.players().set_ai_driver(gone, "");
      }) {
  ContentServer& content = replication_.content();
  content.add(std::move(level_blob));
  for (const OfferedVehicle& vehicle : vehicles) content.add(pack_vehicle(vehicle.params));
  drivers_.is_manned = [this](VehicleId vehicle) {
    return player_drives(vehicle) || !simulation_.is_parked(vehicle);
  };
  park_level_vehicles(simulation_);
}

void Authority::tick(double now) {
  // What the last step calls for.
  if (!is_paused()) {
    simulation_.apply_damage(drivers_);
    simulation_.respawn_stray_vehicles();
  }

  // What the players ask for. Each input has waited in its `InputQueue` for this tick.
  sessions_.receive(now);
  if (is_paused()) return transport_.flush(now);
  simulation_.apply_due_commands();
  sessions_.seating().move_cameras();
  sessions_.seating().despawn_abandoned();
  sessions_.apply_inputs();

  // The step.
  simulation_.brake_parked_and_held();
  simulation_.release_ropes();
  separate_placed_vehicles(simulation_);
  simulation_.step();

  // What the clients are told of it. A snapshot is read by `Replica::read_snapshot`.
  replication_.collect_changes();
  sessions_.queue_snapshots();
  replication_.send_snapshots(sessions_.play_time());
  sessions_.players().send_roster_changes(world().tick(), sessions_.connections().size());
  replication_.content().send_chunks();
  transport_.flush(now);
}

void Authority::continue_from(const Authority& earlier) {
  SB_ASSERT(world().tick() == settings_.first_tick);
  statistics_ = earlier.statistics_;
  sessions_.players().continue_from(earlier.sessions_.players());
  set_admission_filter(earlier.sessions_.connections().filter());
  set_admin_token(earlier.sessions_.tuning().token());
  // What was parked is parked again, under new ids.
  simulation_.continue_from(earlier.simulation_);
  park_level_vehicles(simulation_);
}

bool Authority::kick(std::uint32_t player, const Reason& reason) {
  Player* found = sessions_.players().find(player);
  if (found != nullptr) sessions_.connections().kick(*found, reason);
  return found != nullptr;
}

void Authority::enforce_admission_filter() {
  const AdmissionFilter& filter = sessions_.connections().filter();
  if (!filter) return;
  for (const PlayerDetails& player : player_details()) {
    if (const auto reason = filter(player.key, player.host)) kick(player.number, *reason);
  }
}

std::vector<PlayerDetails> Authority::player_details() const {
  std::vector<PlayerDetails> all;
  for (const Player& player : sessions_.players().all()) {
    all.push_back({.number = player.number,
                   .name = player.name,
                   .spectator = player.offer == nullptr,
                   .key = player.identity,
                   .host = player.address,
                   .vehicle = player.view().vehicle,
                   .joined_at = player.joined_at,
                   .wanted_paint = player.wanted_paint});
    if (const PlayerConnection* connection = sessions_.connections().find(player.peer)) {
      all.back().state = connection->playing ? PlayerState::kPlaying : PlayerState::kLoading;
      all.back().round_trip = replication_.round_trip(player.peer);
    }
  }
  return all;
}

PlayerCounts Authority::player_counts() const {
  const Connections& connections = sessions_.connections();
  PlayerCounts count{.away = sessions_.players().size() - connections.size()};
  for (const PlayerConnection& each : connections.all())
    ++(each.playing ? count.playing : count.loading);
  return count;
}

std::uint32_t Authority::driver_of(VehicleId vehicle) const {
  const VehicleState* state = world().find(vehicle);
  if (state == nullptr) return 0;
  const Player* driver = sessions_.seating().occupant(*state, SeatRole::kDriver);
  return driver != nullptr ? driver->number : 0;
}

std::vector<ModelId> Authority::listed_models() const {
  std::vector<ModelId> models;
  for (const Offer& offer : simulation_.offers()) {
    if (offer.is_listed()) models.push_back(offer.current);
  }
  return models;
}

std::optional<ModelId> Authority::offered_model(const std::string& name) const {
  const Offer* offer = simulation_.player_offer(name);
  return offer != nullptr ? std::optional(offer->current) : std::nullopt;
}

std::optional<ModelId> Authority::level_model(const std::string& name) const {
  const Offer* offer = simulation_.level_offer(name);
  return offer != nullptr ? std::optional(offer->current) : std::nullopt;
}

ContentHash Authority::model_hash(ModelId model) const {
  return replication_.content().infos().at(std::size_t{1} + number_of(model)).hash;
}

std::optional<PublicKey> Authority::key_of(std::uint32_t player) const {
  const Player* found = sessions_.players().find(player);
  return found != nullptr ? found->identity : std::nullopt;
}

VehicleId Authority::spawn(ModelId model, const std::optional<Placement>& placement) {
  return simulation_.spawn(model, placement ? *placement : find_spawn(world(), model));
}

void Authority::list_driver(VehicleId vehicle, const std::string& name) {
  if (world().find(vehicle) == nullptr) return;
  sessions_.players().set_ai_driver(vehicle, name);
  if (!name.empty()) sessions_.seating().forget_last_driver(vehicle);
}

Tick Authority::schedule(const Change& change) {
  const Command command = simulation_.schedule(change);
  replication_.broadcast(command);
  return command.tick;
}

ModelId Authority::model_of(const VehicleParams& params) {
  Bytes blob = pack_vehicle(params);
  const std::span<const Bytes> models = blobs().subspan(1);
  if (const auto same = std::ranges::find(models, blob); same != models.end())
    return static_cast<ModelId>(same - models.begin());
  if (models.size() == kMaxModels)
    throw InputError(Reason(ErrorCode::kModelLimit, {std::to_string(kMaxModels)}).text());
  replication_.add_model(std::move(blob));
  return simulation_.add_model(params);
}

std::optional<Tick> Authority::reload(std::size_t offer, const VehicleParams& params) {
  SB_ASSERT(offer < simulation_.offers().size());
  return sessions_.tuning().reload(simulation_.offers()[offer], params);
}

void Authority::send(std::uint32_t player, const ServerMessage& message) {
  const Player* found = sessions_.players().find(player);
  if (found != nullptr) replication_.send(found->peer, message);
}

void Authority::refuse(std::uint32_t player, const Reason& reason) {
  send(player, Refusal{plain_reason(reason)});
}

}  // namespace switchback
