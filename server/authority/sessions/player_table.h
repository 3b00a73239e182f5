// Who is in the game, and the roster that tells clients so.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "common/core/sorted_table.h"
#include "common/net/token_bucket.h"
#include "server/authority/replication/replication.h"

namespace switchback {

using PlayerNumber = std::uint32_t;  // from 1, and never reused

// They stay with a player's key, so that joining anew does not refill them.
struct PlayerRateLimits {
  TokenBucket chat;
  TokenBucket seats;
  TokenBucket tuning;
};

// A player outlives its connection, and may have no vehicle.
class Player {
 public:
  PlayerNumber number = 0;
  std::string name;
  std::string name_key;
  ResumeToken token{};
  std::optional<PublicKey> identity;  // none on a transport without security
  std::uint32_t address = 0;
  const Offer* offer = nullptr;  // that it chose; null for a spectator
  PeerId peer = kNoPeer;         // none while away
  Tick joined_at = 0;
  double away_since = 0;
  double active_at = 0;  // when it last moved a control or its camera, spoke or changed seats
  int wanted_paint = 0;  // see `ChoosePaint`
  PlayerRateLimits limits;
  double last_chat_due = 0;  // see `Sessions::send_due_chat`

  const Viewpoint& view() const { return view_; }
  bool owns_any() const { return !owned_.empty(); }
  RosterEntry roster_entry() const;
  // "player 3: Red", so that a chosen name cannot forge the start of a line of the log.
  std::string log_name() const;

 private:
  friend class Seating;

  bool owns(VehicleId id) const { return std::ranges::count(owned_, id) > 0; }
  bool can_lock() const {
    return view_.vehicle != kNoVehicle && (view_.vehicle == last_driven_ || owns(view_.vehicle));
  }
  bool locks_vehicle() const { return can_lock() && view_.vehicle != unlocked_; }

  Viewpoint view_;
  Vec3 camera_goal_;              // that a free camera flies to
  std::vector<VehicleId> owned_;  // spawned for it, and kept for as long as it stays
  VehicleId last_driven_ = kNoVehicle;
  VehicleId unlocked_ = kNoVehicle;  // that it lets others into
  bool calling_ = false;             // for the one that it last drove, and no mode has heard yet
  std::uint8_t seat_ = 0;
  std::uint8_t seats_taken_ = 0;  // wraps
};

class PlayerTable {
 public:
  explicit PlayerTable(Replication& replication) : replication_(replication) {}
  // Numbers go on from those of another.
  void continue_from(const PlayerTable& earlier) { last_number_ = earlier.last_number_; }

  // It gets a name that reads like no other driver's, and stays at its address until it is removed.
  Player& add(const std::string& name, const std::optional<PublicKey>& identity, double now);
  void remove(const Player& player, double now);
  std::size_t size() const { return players_.size(); }
  // Null if there is none.
  Player* find(PlayerNumber number) { return players_.find(number); }
  const Player* find(PlayerNumber number) const { return players_.find(number); }
  // In order of number.
  auto all() const { return players_.entries() | std::views::values; }
  auto all() { return players_.entries() | std::views::values; }

  // An empty name removes it.
  void set_ai_driver(VehicleId vehicle, const std::string& name);
  bool has_ai_driver(VehicleId vehicle) const { return ai_drivers_.contains(vehicle); }

  std::vector<RosterEntry> player_roster() const;
  // The players, and then the server's own drivers.
  std::vector<RosterEntry> roster() const;
  void send_roster(PeerId peer);
  void mark_changed(const Player& player) { add_change(player.roster_entry()); }
  // Rises with each change to the roster.
  std::uint64_t revision() const { return revision_; }
  // Once a tick.
  void send_roster_changes(Tick tick, std::size_t client_count);

 private:
  std::string unique_name(const std::string& wanted, PlayerNumber number) const;
  void add_change(const RosterEntry& entry) {
    changes_.push_back(entry);
    ++revision_;
  }

  Replication& replication_;
  SortedTable<PlayerNumber, Player> players_;
  PlayerNumber last_number_ = 0;
  std::map<PublicKey, PlayerRateLimits> departed_;  // kept until their buckets have refilled
  std::map<VehicleId, RosterEntry> ai_drivers_;
  std::vector<RosterEntry> changes_;
  Tick changes_due_ = 0;
  std::uint64_t revision_ = 0;
};

}  // namespace switchback
