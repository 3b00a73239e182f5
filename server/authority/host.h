// All that an `Authority` holds, and the stages of its tick, each of which has a file of its own.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/net/transport.h"
#include "common/sim/world.h"
#include "proto/messages/messages.h"
#include "server/authority/content_library.h"
#include "server/authority/input_queue.h"
#include "server/authority/settings.h"
#include "server/authority/snapshot_stream.h"
#include "server/authority/tick_record.h"

namespace switchback {

using PlayerNumber = std::uint32_t;  // from 1, and never reused

// A player outlives its connection, and may have no vehicle.
struct Player {
  PlayerNumber number = 0;
  std::string name;
  ResumeToken token{};
  std::optional<PublicKey> identity;  // none on a transport without security
  std::uint32_t address = 0;
  std::optional<std::size_t> choice;  // among the offers; nothing for a spectator
  VehicleId vehicle = kNoVehicle;
  VehicleId watched = kNoVehicle;
  PeerId peer = kNoPeer;  // none while away
  double away_since = 0;
};

// A connection that has been welcomed.
struct Client {
  PlayerNumber player = 0;
  InputQueue inputs;
  SnapshotStream snapshots;
  bool playing = false;   // it has its content, and has begun to send input
  double last_heard = 0;  // a fetch or an input packet
  int phase = 0;          // staggers its snapshots
  double chat_free_at = 0;
  std::deque<ByteView> fetches;  // what is left to send of each
  std::vector<Event> events;     // to go with its next snapshot
  std::size_t debt = 0;          // bytes of reliable messages, to come out of its next snapshots
};

struct Offer {
  std::string name;
  ModelId current{};
  ModelId newest{};  // differs while a reload waits for its tick
};

struct Host {
  Transport& transport;
  AuthoritySettings settings;
  World world;
  StateLog log;
  double now = 0;

  ContentLibrary library;
  std::vector<Offer> offers;
  double content_allowance = 0;  // bytes
  PeerId last_served = kNoPeer;

  std::map<PeerId, double> strangers;  // when each connected; they have yet to say hello
  std::map<PeerId, Client> clients;
  std::map<PlayerNumber, Player> players;
  std::vector<RosterEntry> roster_changes;
  PlayerNumber last_player = 0;
  std::uint32_t last_vehicle = 0;
  int next_phase = 0;

  std::vector<Command> scheduled;  // in order of tick
  TickRecord coming;
  TickRecord last;
  AuthorityStatistics statistics;

  BitWriter bits;
  ExactPart exact;

  Tick next_tick() const { return world.tick() + 1; }
};

// receiving.cpp
void receive_messages(Host& host);

// lobby.cpp
void admit(Host& host, PeerId peer, const Hello& hello);
void start_playing(Host& host, Client& client);
// Tells the peer why, and removes its player if it has one.
void dismiss(Host& host, PeerId peer, const std::string& reason);
void remove_player(Host& host, PlayerNumber number);
// Keeps the player's vehicle for the grace time.
void lose_connection(Host& host, PeerId peer);
void expire_players(Host& host);
RosterEntry roster_entry(const Player& player);

// simulating.cpp
void apply_change(Host& host, const Change& change);
VehicleId spawn_vehicle(Host& host, ModelId model, const Placement& placement);
void respawn_vehicles(Host& host);
void apply_due_commands(Host& host);
void take_inputs(Host& host);
void step_world(Host& host);

// snapshots.cpp
void send_snapshots(Host& host);

// notices.cpp
void send(Host& host, PeerId peer, const ServerMessage& message);
void broadcast(Host& host, const ServerMessage& message);
void send_whole_roster(Host& host, PeerId peer);
void send_roster_changes(Host& host);

// downloads.cpp
void send_content(Host& host);

}  // namespace switchback
