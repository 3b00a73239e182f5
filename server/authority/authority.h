// The server's side of a session: it owns the world, takes players' inputs and sends snapshots. It
// knows no rules and no AI. The work is done in simulation/, replication/ and sessions/.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/net/transport.h"
#include "common/platform/task_scheduler.h"
#include "common/sim/world.h"
#include "proto/messages/messages.h"
#include "proto/values/game_values.h"
#include "server/authority/player_details.h"
#include "server/authority/sessions/sessions.h"
#include "server/authority/settings.h"
#include "server/authority/tick_record.h"

namespace switchback {

class Authority {
 public:
  // The transport is listening, and outlives this. The first vehicle is the
  // default, and the nth is model n. Each vehicle that the level parks is the last of its name;
  // where there is none, the place stays empty. Throws InputError if they do not all fit.
  Authority(Transport& transport, std::shared_ptr<const Level> level,
            const std::vector<OfferedVehicle>& vehicles, const AuthoritySettings& settings = {});
  Authority(const Authority&) = delete;
  Authority& operator=(const Authority&) = delete;

  // Runs one tick. The caller sets the pace; `now` is in seconds, on the transport's clock.
  void tick(double now);
  // Whether the last `tick` only read the network, since the sole player has stopped time.
  bool is_paused() const { return sessions_.is_paused(); }
  // Sends fewer snapshots a second than the settings say, and none larger; see
  // `SnapshotRateController`.
  void limit_snapshot_rate(int rate) { replication_.limit_snapshot_rate(rate); }
  // Disconnects everyone, with a reason that their clients show.
  void dismiss_all(const Reason& reason) { sessions_.connections().dismiss_all(reason); }
  // Takes over from the authority of the last level, on the same transport.
  // Ticks, ids and statistics go on from there, and the admission filter and the admin token stay.
  void continue_from(const Authority& earlier);

  // Removes a player, even one who is away. Returns whether there was one.
  bool kick(std::uint32_t player, const Reason& reason);
  // It is asked about everyone who joins or comes back.
  void set_admission_filter(AdmissionFilter filter) {
    sessions_.connections().set_filter(std::move(filter));
  }
  // Kicks those whom that filter would now refuse.
  void enforce_admission_filter();
  // Whoever showed another may tune no more.
  void set_admin_token(const std::string& token) { sessions_.tuning().set_token(token); }
  std::vector<PlayerDetails> player_details() const;
  PlayerCounts player_counts() const;
  // In seconds, as measured in the last tick: about one a second for each client.
  std::span<const double> round_trips() const { return sessions_.round_trips(); }

  const World& world() const { return simulation_.world(); }
  const TickRecord& last_tick() const { return simulation_.last_tick(); }
  std::vector<RosterEntry> players() const { return sessions_.players().player_roster(); }
  // The players, and then the server's own drivers.
  std::vector<RosterEntry> roster() const { return sessions_.players().roster(); }
  // The players who joined or came back in the last tick, and have had no earlier broadcast.
  std::span<const std::uint32_t> arrivals() const { return sessions_.connections().arrivals(); }
  // Those who left for good in the last tick, or were kicked just before it.
  std::span<const std::uint32_t> departures() const { return sessions_.connections().departures(); }
  // What players said in the last tick, to each other or to the mode.
  std::span<const PlayerMessage> player_messages() const { return sessions_.player_messages(); }
  // Those who asked in the last tick to start again.
  std::span<const std::uint32_t> restart_requests() const { return sessions_.restart_requests(); }
  // Why a player may not restart the whole game, if there is a reason.
  std::optional<Reason> check_sole_player() const { return sessions_.check_sole_player(); }
  // Rises with each change to `roster`, or to the paints that players want.
  std::uint64_t roster_revision() const { return sessions_.players().revision(); }
  // The player in the driver's seat, even one who is away, or else 0.
  std::uint32_t driver_of(VehicleId vehicle) const;
  bool player_drives(VehicleId vehicle) const { return driver_of(vehicle) != 0; }
  // The vehicles that players sit in, own or have driven, and all that those tow, but for the ones
  // that compete.
  std::set<VehicleId> bystanders(const std::function<bool(VehicleId)>& competes) const {
    return sessions_.seating().bystanders(competes);
  }
  // Whether a connection has been welcomed, and is still a player's.
  bool has_player(PeerId peer) const { return sessions_.connections().find(peer) != nullptr; }
  // Whether the coming step brakes it; see `hold`.
  bool is_held(VehicleId vehicle) const { return simulation_.is_held(vehicle); }
  // The present model of each vehicle that players are offered by name, the default first.
  std::vector<ModelId> listed_models() const;
  // That of the vehicle that players are offered under a name, if there is one.
  std::optional<ModelId> offered_model(const std::string& name) const;
  // The present model of a vehicle that the level names, if there is one.
  std::optional<ModelId> level_model(const std::string& name) const;
  // The level's, and then each model's.
  std::span<const Bytes> blobs() const { return replication_.content().blobs(); }
  ContentHash level_hash() const { return replication_.content().infos()[0].hash; }
  ContentHash model_hash(ModelId model) const;
  // Nothing for a player who has gone, or on a transport without security.
  std::optional<PublicKey> key_of(std::uint32_t player) const;
  // That shared the last tick.
  int threads() const { return simulation_.workers().threads(); }
  const AuthorityStatistics& statistics() const { return statistics_; }

  // A vehicle that belongs to no player, by default at a free spawn point. One that is spawned or
  // respawned inside another is moved to free ground before the next step.
  VehicleId spawn(ModelId model, const std::optional<Placement>& placement = {});
  // Sets such a vehicle's input from the coming tick on, unless a player drives it.
  void drive(VehicleId vehicle, const Input& input) { simulation_.drive(vehicle, input); }
  // Ends that: the vehicle stands braked until someone drives it.
  void park(VehicleId vehicle) { simulation_.park(vehicle); }
  // Brakes it in the steps up to a tick, whoever drives, in a way that its crew's clients predict.
  // A tick that has passed lets it go.
  void hold(VehicleId vehicle, Tick until) { simulation_.hold(vehicle, until); }
  // Tells where an AI driver means to go, so that a ram can spin it out.
  void set_intended_headings(std::function<std::optional<double>(VehicleId)> heading_of) {
    drivers_.intended_heading = std::move(heading_of);
  }
  // Tells whose hits count against whom.
  void set_damage_filter(std::function<bool(VehicleId by, VehicleId victim)> allows_damage) {
    drivers_.allows_damage = std::move(allows_damage);
  }
  // Tells which vehicles only one driver may drive: a player, or 0 for an AI driver.
  void set_reservations(std::function<std::optional<std::uint32_t>(VehicleId)> reserved_for) {
    sessions_.seating().set_reservations(std::move(reserved_for));
  }
  // Tells whether a player may give up a vehicle for a new one.
  void set_vehicle_change_filter(std::function<bool(VehicleId)> allows) {
    sessions_.seating().set_vehicle_change_filter(std::move(allows));
  }
  // Tells which lines of chat are for the mode alone, and so are shown to nobody.
  void set_chat_commands(std::function<bool(std::string_view)> is_command) {
    sessions_.set_chat_commands(std::move(is_command));
  }
  // Shows clients a driver in it who is no player. An empty name ends that.
  void list_driver(VehicleId vehicle, const std::string& name);
  // Takes effect at once; clients learn of it from snapshots. A `Respawn` of a vehicle that has
  // just asked for a reset, or left the level, takes the place of the usual one.
  void apply(const Change& change) { simulation_.apply(change); }
  // Takes effect a little later, so that clients can predict it. Returns the tick.
  Tick schedule(const Change& change);
  // Has every client predict a body wherever it is, from its exact state, as a ball needs. Returns
  // false if as many are already sent so as a snapshot can hold.
  bool send_exactly(VehicleId vehicle, bool exactly = true) {
    return replication_.send_exactly(vehicle, exactly);
  }
  // The model with these parameters, which is added if there is none. Throws InputError at a limit.
  ModelId model_of(const VehicleParams& params);
  // Turns every vehicle of an offer into a new model, on the tick that it returns. Returns nothing
  // if the parameters are the same as before. Throws InputError at a limit.
  std::optional<Tick> reload(std::size_t offer, const VehicleParams& params);
  // What a mode tells clients. Each tick sends the changes, and keeps them for a recording.
  // A player's values are erased when it leaves, but a vehicle's stay until the mode erases them.
  GameValues& values() { return replication_.values(); }
  const GameValues& values() const { return replication_.values(); }
  std::span<const GameValues::Addressed> value_changes() const {
    return replication_.value_changes();
  }
  // A line of chat from the server itself, to everyone.
  void announce(const Reason& text) { broadcast(ServerNotice{plain_reason(text)}); }
  // Both are reliable. A player who is away gets nothing.
  void send(std::uint32_t player, const ServerMessage& message);
  void broadcast(const ServerMessage& message) { replication_.broadcast(message); }
  // A call for a vehicle is reported once.
  std::vector<UnseatedPlayer> take_unseated_players() {
    return sessions_.seating().take_unseated_players();
  }
  // Draws for each client that has asked. `eye` is where its player is.
  void answer_debug_draw_requests(const std::function<AiDebugDraw(const Vec3& eye)>& draw) {
    sessions_.answer_debug_draw_requests(draw);
  }
  // Tells a player why what it asked for will not happen.
  void refuse(std::uint32_t player, const Reason& reason);

 private:
  Authority(Bytes level_blob, Transport& transport, std::shared_ptr<const Level> level,
            const std::vector<OfferedVehicle>& vehicles, AuthoritySettings settings);

  Transport& transport_;
  const AuthoritySettings settings_;
  AuthorityStatistics statistics_;
  DriverQueries drivers_;
  // Each of these three knows only those that are declared before it.
  Simulation simulation_;
  Replication replication_{transport_, simulation_, settings_, statistics_};
  Sessions sessions_{transport_, settings_, statistics_, simulation_, replication_};
};

}  // namespace switchback
