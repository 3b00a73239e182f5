// What a script has made and changed in a game. Destroying this undoes it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/ai/ai_orders.h"
#include "common/net/token_bucket.h"
#include "server/modes/entrants.h"
#include "server/modes/rounds.h"
#include "server/modes/teams.h"

namespace switchback {

inline constexpr std::size_t kMaxScriptVehicles = 4096;
// Of the changed values and the lines that every player is sent, in bytes.
inline constexpr RateLimit kScriptSendLimit{64 << 10, 512 << 10};

// Every member throws InputError for a mistake of the script's.
class ScriptGame {
 public:
  ScriptGame(const ModeContext& of, const Mode& mode, const std::optional<RoundTimes>& times);
  ScriptGame(const ScriptGame&) = delete;
  ScriptGame& operator=(const ScriptGame&) = delete;
  ~ScriptGame();

  const ModeContext& context;
  Teams teams{context};
  bool schedules_commands = false;

  // Before the script hears of a tick, and after it.
  void begin_tick();
  void end_tick();

  const VehicleState& vehicle(VehicleId id) const;
  // Also one who has left, until the end of that tick.
  const PlayerDetails& player(std::uint32_t number);
  const std::map<std::uint32_t, PlayerDetails>& players();
  // Of the player or the AI driver at its wheel.
  std::optional<std::string> driver_name(VehicleId id);
  // They are otherwise looked up once a tick.
  void forget_names() { players_tick_.reset(); }
  std::vector<Entrant> drivers() { return entrants_.find(context, mode_); }
  Rounds& rounds();
  bool is_in_round() const { return rounds_ && rounds_->phase() == RoundPhase::kRunning; }

  VehicleId spawn(ModelId model, const std::optional<Placement>& placement);
  void apply(const Change& change);
  void hold(VehicleId id, double seconds);
  // So that what was done to it is undone at the end.
  void touch(VehicleId id) { touched_.insert(id); }
  // For its present driver, until that driver gives it up.
  void reserve(VehicleId id, bool reserved);
  std::optional<std::uint32_t> reserved_for(VehicleId id) const;

  // Each ends the vehicle's last order. The first is null while a player drives.
  Driver* driver(VehicleId id);
  void go_to(VehicleId id, const AiOrder& order);
  void drive(VehicleId id, const Input& input);
  // Drives those that go somewhere, and returns each that arrived or failed in this tick.
  std::vector<std::pair<VehicleId, bool>> follow_routes();

  void set_value(ValueOwner owner, const std::string& name, Value value, Audience audience);
  // Counts toward the limit on what is sent.
  void count_sent(double bytes);

 private:
  const Mode& mode_;
  std::optional<Rounds> rounds_;
  EntrantFinder entrants_;
  AiOrders routes_{context.world, context.ai_drivers.atlas(), context.ai_drivers.navigation()};
  std::set<VehicleId> spawned_;
  std::set<VehicleId> touched_;  // that it has held, driven or given values
  std::map<VehicleId, std::uint32_t> reservations_;
  std::map<std::uint32_t, PlayerDetails> players_;
  std::map<VehicleId, std::string> driver_names_;
  std::optional<Tick> players_tick_;
  TokenBucket sent_;
};

}  // namespace switchback
