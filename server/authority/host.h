// All that an `Authority` holds, and the stages of its tick, each of which has a file of its own.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "common/combat/referee.h"
#include "common/core/sorted_table.h"
#include "common/net/token_bucket.h"
#include "common/net/transport.h"
#include "common/sim/world.h"
#include "proto/messages/messages.h"
#include "server/authority/content_library.h"
#include "server/authority/event_index.h"
#include "server/authority/input_queue.h"
#include "server/authority/player_details.h"
#include "server/authority/round_trip.h"
#include "server/authority/settings.h"
#include "server/authority/snapshot_stream.h"
#include "server/authority/tick_record.h"

namespace switchback {

using PlayerNumber = std::uint32_t;  // from 1, and never reused

// When each of a player's rations will be full again.
struct Rations {
  double chat_free_at = 0;
  double seat_free_at = 0;
  double tune_free_at = 0;
};

// A player outlives its connection, and may have no vehicle.
struct Player {
  PlayerNumber number = 0;
  std::string name;
  std::string name_key;
  ResumeToken token{};
  std::optional<PublicKey> identity;  // none on a transport without security
  std::uint32_t address = 0;
  std::optional<std::size_t> choice;  // among the offers; nothing for a spectator
  std::vector<VehicleId> owned;       // spawned for it, and kept for as long as it stays
  VehicleId vehicle = kNoVehicle;     // that it sits in
  VehicleId last_driven = kNoVehicle;
  bool calling = false;             // for that vehicle, and no mode has heard yet
  VehicleId unlocked = kNoVehicle;  // that it lets others into
  std::uint8_t seat = 0;
  std::uint8_t stint = 0;  // see `Duty`
  // Where it is, unless it is a spectator who watches a vehicle. A free camera flies to its goal.
  std::optional<Vec3> camera;
  Vec3 camera_goal;
  VehicleId watched = kNoVehicle;
  PeerId peer = kNoPeer;  // none while away
  double away_since = 0;
  Input last_input;
  double active_at = 0;  // when it last moved a control or its camera, spoke or changed seats
  Rations rations;
  double chat_paid_until = 0;  // see `send_due_chat`

  bool owns(VehicleId id) const { return std::ranges::count(owned, id) > 0; }
  bool has_key() const {
    return vehicle != kNoVehicle && (vehicle == last_driven || owns(vehicle));
  }
  bool locks_vehicle() const { return has_key() && vehicle != unlocked; }
};

// A connection that has been welcomed.
struct Client {
  PlayerNumber player = 0;
  InputQueue inputs;
  std::optional<Input> input;  // for the coming tick
  SnapshotStream snapshots;
  bool playing = false;   // it has its content, and has begun to send input
  double last_heard = 0;  // a fetch or an input packet
  int phase = 0;          // staggers its snapshots
  double sketch_due = 0;
  bool wants_sketch = false;
  std::optional<bool> is_admin;  // nothing until it has shown a token
  bool token_is_stale = false;   // the server's has changed since
  Bytes tuning;                  // the pieces so far
  std::deque<ByteView> fetches;  // what is left to send of each
  std::vector<Event> events;     // to go with its next snapshot
  std::size_t debt = 0;          // bytes of reliable messages, to come out of its next snapshots
  RoundTrip round_trip;
};

struct Offer {
  std::string name;
  ModelId current{};
  ModelId newest{};  // differs while a reload waits for its tick
  Availability availability = Availability::kListed;
  std::string path;
};

// Who sits in each seat of one vehicle; 0 for nobody.
using Crew = std::array<PlayerNumber, kMaxSeats>;

// One of this tick's snapshots.
struct Parcel {
  PeerId peer = kNoPeer;
  Client* client = nullptr;
  std::size_t budget = 0;  // bytes
  Bytes bytes;
};

// Where one thread writes snapshots. No two share a cache line.
struct alignas(64) Desk {
  SnapshotStream::Scratch scratch;
  std::vector<std::uint32_t> company;
  ExactPart exact;
  Bytes exact_bytes;
};

struct Host {
  Transport& transport;
  AuthoritySettings settings;
  World world;
  StateLog log;
  double now = 0;
  int snapshot_rate = settings.snapshot_rate;  // lower under overload
  std::shared_ptr<const Workers> workers;

  ContentLibrary library;
  std::vector<Offer> offers;
  std::vector<std::vector<SeatParams>> seats;  // of each model
  double largest_radius = 0;                   // of any model
  double content_allowance = 0;                // bytes
  PeerId last_served = kNoPeer;

  Gatekeeper gate;
  std::map<PeerId, double> strangers;  // when each connected; they have yet to say hello
  SortedTable<PeerId, Client> clients;
  SortedTable<PlayerNumber, Player> players;
  std::map<PublicKey, Rations> rations_of_departed;                          // until they are full
  std::multimap<double, std::pair<PlayerNumber, std::string>> waiting_chat;  // by when it is due
  std::vector<RosterEntry> roster_changes;
  Tick roster_due = 0;
  std::vector<PlayerNumber> arrivals;  // of this tick
  std::vector<double> round_trips;     // of this tick
  std::map<VehicleId, RosterEntry> ai_drivers;
  PlayerNumber last_player = 0;
  std::uint32_t last_vehicle = 0;
  int next_phase = 0;
  TokenBucket refusal_lines;  // of the log
  std::uint64_t refusals_unlogged = 0;

  SortedTable<VehicleId, Crew> crews;  // none is empty
  SortedTable<VehicleId, std::monostate>
      left_to_players;               // these are parked whenever no player drives
  std::vector<VehicleId> abandoned;  // their owners are gone, and they go once nobody uses them
  std::set<VehicleId> driven_by_players;  // at any time
  std::function<std::optional<PlayerNumber>(VehicleId)> reserved_for;

  Referee referee{settings.seed};
  Crews crewing;
  std::map<VehicleId, Tick> holds;        // the last tick for which each is held
  std::map<VehicleId, Tick> last_resets;  // of the past second
  std::map<VehicleId, Tick> untied;       // by their drivers, a moment ago
  std::vector<Command> scheduled;         // in order of tick
  TickRecord coming;
  TickRecord last;
  AuthorityStatistics statistics;

  // Kept so that a steady tick allocates nothing.
  BitWriter bits;
  std::vector<Parcel> parcels;
  std::vector<Desk> desks;
  EventIndex events;
  Survey survey;
  std::vector<std::uint32_t> company;

  Tick next_tick() const { return world.tick() + 1; }
  const std::vector<SeatParams>& seats_in(const VehicleState& vehicle) const {
    return seats[number_of(vehicle.model)];
  }
};

// receiving.cpp
void receive_messages(Host& host);
// Whether the player's ration of chat allows one more line now. If so, it is counted.
bool draw_chat_ration(const Host& host, Player& player);

// lobby.cpp
void admit(Host& host, PeerId peer, const Hello& hello);
// Returns false if it had to dismiss the client.
bool start_playing(Host& host, Client& client);
// Tells the peer why, and removes its player if it has one.
void dismiss(Host& host, PeerId peer, const std::string& reason);
void remove_player(Host& host, PlayerNumber number);
// Keeps the player's seat and vehicles for the grace time.
void lose_connection(Host& host, PeerId peer);
void expire_players(Host& host);
RosterEntry roster_entry(const Player& player);
// For the start of a line of the log, which a name must not be able to choose.
std::string log_name(const Player& player);

// supplying.cpp
ModelId add_model(Host& host, const VehicleParams& params, Bytes blob);
// The offer for a vehicle that the level names, or null.
const Offer* level_offer(const Host& host, const std::string& name);
// Throws InputError if the level has no room for them.
void park_level_vehicles(Host& host);
// Why a player cannot start with an offer, if there is a reason.
std::optional<std::string> objection_to_offer(const Host& host, std::size_t offer);
// Spawns what the player chose, and seats the player. Returns false if the level has no room.
bool supply_vehicle(Host& host, Player& player);
void clear_abandoned(Host& host);

// refitting.cpp
// See `Authority::reload`.
std::optional<Tick> refit_offer(Host& host, Offer& offer, const VehicleParams& params);
Ruling judge_token(const Host& host, Client& client, const std::string& token);
// Nothing unless the client may know.
std::optional<VehicleFilePath> file_of(const Host& host, const Client& client, VehicleId vehicle);
// Refits the vehicle's offer, unless it objects.
Ruling judge_tuning(Host& host, const Client& client, VehicleId vehicle, ByteView blob);

// seating.cpp
// Returns the reason if it refuses.
std::optional<std::string> change_seat(Host& host, Player& player, SeatAction action);
std::optional<std::string> set_locked(Host& host, Player& player, bool locked);
// The driver's seat if it is free, else the gunner's, else any. Returns whether there was one.
bool take_best_seat(Host& host, Player& player, const VehicleState& vehicle);
void vacate_seat(Host& host, Player& player);
// Whoever drove it before can call it no longer.
void forget_last_driver(Host& host, VehicleId vehicle);
void move_camera(Player& player, const Vec3& to);
// Notes the call, or else returns the reason why not.
std::optional<std::string> call_vehicle(const Host& host, Player& player);
// Moves each camera for one tick, and turns out whoever's seat has ceased to exist.
void follow_players(Host& host);
std::optional<std::size_t> seat_of_role(const Host& host, const VehicleState& vehicle,
                                        SeatRole role);
// The connected player in a seat of this role, or null.
const Player* on_duty(const Host& host, const VehicleState& vehicle, SeatRole role);

// controlling.cpp
// 0 if it is not held.
Tick held_until(const Host& host, VehicleId vehicle);
Duty duty_of(const Host& host, const Player& player, const VehicleState& vehicle);
void take_inputs(Host& host);

// company.cpp
// Fills `company` with the index of one of the world's vehicles and then, nearest link first, up to
// `most` in all of those that are joined to it, carry it or ride on it. The survey is up to date.
void find_company(const Host& host, const Survey& survey, const VehicleState& vehicle,
                  std::size_t most, std::vector<std::uint32_t>& company);

// simulating.cpp
void apply_change(Host& host, const Change& change);
Tick schedule_change(Host& host, const Change& change);
VehicleId spawn_vehicle(Host& host, ModelId model, const Placement& placement);
void judge_blows(Host& host);
void respawn_vehicles(Host& host);
void apply_due_commands(Host& host);
void step_world(Host& host);

// separation.cpp
struct SeparationOutcome {
  std::size_t moved = 0;
  std::size_t without_room = 0;
};
// Of the vehicles that the coming tick's commands have placed.
SeparationOutcome separate_placed_vehicles(Host& host);

// untying.cpp
void untie_ropes(Host& host);

// snapshots.cpp
void send_snapshots(Host& host);

// notices.cpp
void send(Host& host, PeerId peer, const ServerMessage& message);
void broadcast(Host& host, const ServerMessage& message);
void list_ai_driver(Host& host, VehicleId vehicle, const std::string& name);
void send_whole_roster(Host& host, PeerId peer);
void send_roster_changes(Host& host);

// downloads.cpp
void send_content(Host& host);

}  // namespace switchback
