#include "server/modes/script/script_game.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/core/error.h"
#include "proto/values/value_coding.h"

namespace switchback {

ScriptGame::ScriptGame(const ModeContext& of, const Mode& mode,
                       const std::optional<RoundTimes>& times)
    : context(of), mode_(mode) {
  if (times) rounds_.emplace(context, *times);
  players();
}

ScriptGame::~ScriptGame() {
  for (const VehicleId id : touched_) {
    context.authority.hold(id, 0);
    context.authority.send_exactly(id, false);
    context.ai_drivers.detach(id);
    if (!context.authority.player_drives(id)) context.authority.park(id);
  }
  for (const VehicleId id : spawned_) context.authority.apply(Despawn{id});
}

void ScriptGame::begin_tick() {
  if (rounds_) rounds_->advance();
  const auto is_gone = [&](VehicleId id) { return context.world.find(id) == nullptr; };
  std::erase_if(spawned_, is_gone);
  std::erase_if(touched_, [&](VehicleId id) {
    if (is_gone(id)) context.values.erase(of_vehicle(id));
    return is_gone(id);
  });
  std::erase_if(reservations_, [&](const auto& each) {
    return is_gone(each.first) || context.authority.driver_of(each.first) != each.second;
  });
  teams.drop_missing();
  if (!context.authority.arrivals().empty()) players();  // so that each can be named as it leaves
}

void ScriptGame::end_tick() {
  if (rounds_) rounds_->publish_if_due(1);
  for (const std::uint32_t number : context.authority.departures()) {
    players_.erase(number);
    context.values.erase(of_player(number));
  }
}

const VehicleState& ScriptGame::vehicle(VehicleId id) const {
  const VehicleState* found = context.world.find(id);
  if (found == nullptr) throw InputError("that vehicle is gone; ask vehicle:exists() first");
  return *found;
}

const std::map<std::uint32_t, PlayerDetails>& ScriptGame::players() {
  if (std::exchange(players_tick_, context.world.tick()) == context.world.tick()) return players_;
  for (PlayerDetails& each : context.authority.player_details())
    players_.insert_or_assign(each.number, std::move(each));
  driver_names_.clear();
  for (RosterEntry& each : context.authority.roster()) {
    const std::uint32_t driver = context.authority.driver_of(each.vehicle);
    if (driver == each.player || !players_.contains(each.player))
      driver_names_.emplace(each.vehicle, std::move(each.name));
  }
  return players_;
}

const PlayerDetails& ScriptGame::player(std::uint32_t number) {
  if (!players().contains(number)) throw InputError("that player has left");
  return players_.at(number);
}

std::optional<std::string> ScriptGame::driver_name(VehicleId id) {
  players();
  const auto found = driver_names_.find(id);
  return found != driver_names_.end() ? std::optional(found->second) : std::nullopt;
}

Rounds& ScriptGame::rounds() {
  if (!rounds_) throw InputError("this mode has no rounds; add rounds = {} to its mode table");
  return *rounds_;
}

VehicleId ScriptGame::spawn(ModelId model, const std::optional<Placement>& placement) {
  if (spawned_.size() == kMaxScriptVehicles ||
      context.world.state().vehicles.size() >= kMaxVehicles / 2) {
    throw InputError(fmt::format("a script has at most {} vehicles", kMaxScriptVehicles));
  }
  const VehicleId id = context.authority.spawn(model, placement);
  spawned_.insert(id);
  if (!seats_of(context.world.params(model)).empty()) context.authority.park(id);
  return id;
}

void ScriptGame::apply(const Change& change) {
  if (!schedules_commands) return context.authority.apply(change);
  count_sent(100);
  context.authority.schedule(change);
}

void ScriptGame::hold(VehicleId id, double seconds) {
  touched_.insert(id);
  context.authority.hold(id, context.world.tick() + context.ticks(seconds));
}

void ScriptGame::reserve(VehicleId id, bool reserved) {
  reservations_.erase(id);
  if (reserved) reservations_.emplace(id, context.authority.driver_of(id));
}

std::optional<std::uint32_t> ScriptGame::reserved_for(VehicleId id) const {
  const auto found = reservations_.find(id);
  return found != reservations_.end() ? std::optional(found->second) : std::nullopt;
}

Driver* ScriptGame::driver(VehicleId id) {
  touched_.insert(id);
  routes_.cancel(id);
  Driver* present = context.ai_drivers.find(id);
  return present != nullptr ? present : context.ai_drivers.attach(id);
}

void ScriptGame::go_to(VehicleId id, const AiOrder& order) {
  if (driver(id) == nullptr) return;
  context.ai_drivers.detach(id);
  routes_.give(context.world, id, order);
}

void ScriptGame::drive(VehicleId id, const Input& input) {
  touched_.insert(id);
  routes_.cancel(id);
  context.ai_drivers.detach(id);
  if (!context.authority.player_drives(id)) context.authority.drive(id, input);
}

std::vector<std::pair<VehicleId, bool>> ScriptGame::follow_routes() {
  std::vector<std::pair<VehicleId, bool>> ended;
  if (routes_.empty()) return ended;
  std::vector<VehicleId> taken;
  routes_.drive(
      context.world,
      [&](VehicleId id, const Input& input) {
        if (context.authority.player_drives(id)) return taken.push_back(id);
        context.authority.drive(id, input);
      },
      [&](VehicleId id, const Reason* failure) { ended.emplace_back(id, failure == nullptr); });
  for (const VehicleId id : taken) routes_.cancel(id);
  return ended;
}

void ScriptGame::set_value(ValueOwner owner, const std::string& name, Value value,
                           Audience audience) {
  if (owner.scope == ValueScope::kVehicle) touched_.insert(vehicle(VehicleId{owner.id}).id);
  if (owner.scope == ValueScope::kPlayer) player(owner.id);
  const Value& old = context.values.get(owner, name);
  if (old == value) return;
  // What goes to one player, or only to a recording, costs far less than what goes to all.
  const bool is_for_all =
      audience == Audience::kEveryone || (audience == Audience::kOwner && owner == kOfWorld);
  const auto size = static_cast<double>(name.size() + encode_value(old.patch_to(value)).size());
  count_sent(is_for_all ? size : size / 16);
  context.values.set(owner, name, std::move(value), audience);
}

void ScriptGame::count_sent(double bytes) {
  const double now = static_cast<double>(context.world.tick()) * context.world.tick_seconds();
  if (sent_.take(kScriptSendLimit, now, bytes)) return;
  throw InputError(
      fmt::format("the script sends too much: values and lines may change by {} KiB a second",
                  kScriptSendLimit.per_second / 1024));
}

}  // namespace switchback
