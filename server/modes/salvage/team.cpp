#include "server/modes/salvage/team.h"

#include <algorithm>
#include <utility>

#include "common/gear/arms/tool_geometry.h"

namespace switchback {

constexpr int kSecondsToProgress = 90;
constexpr int kSecondsToLift = 240;      // that haulers give the players
constexpr double kHaulerProgress = 40;   // m
constexpr double kWorthTurningFor = 60;  // m by which another cargo is nearer
constexpr int kSecondsBetweenCalls = 4;  // of one teammate
constexpr int kSecondsBetweenRequests = 60;
constexpr double kBesideCargo = 20;  // m

// A crew needs only one to show the way.
CrewRole role_of(std::size_t opponent) {
  const auto role = static_cast<CrewRole>(opponent % 4);
  return role == CrewRole::kScout && opponent >= 4 ? CrewRole::kEscort : role;
}

void say_on_radio(const ModeContext& context, const RadioCall& call) {
  const std::string line(enum_names(call.line)[number_of(call.line)]);
  context.say(kOfWorld, {"radio." + line}, call.speaker);
}

Team::Team(const ModeContext& context, const SalvagePlan& plan, TacticalMap& map,
           CargoTracker& cargo_tracker, Revival& revival, std::uint64_t seed)
    : context_(context),
      map_(map),
      world_(context.world),
      plan_(plan),
      cargo_(cargo_tracker),
      revival_(revival),
      random_(seed),
      lifted_at_(world_.tick()) {}

void Team::update(const CrewRoster& roster, std::span<const Threat> threats) {
  update_members(roster);
  share_out_cargo(roster);
  std::size_t turn = 0;
  for (auto& [id, member] : members_) {
    const VehicleState& own = *world_.find(id);
    const VehicleId last_wreck = std::exchange(member.wreck, wreck_for(own, member, roster));
    TeammateOrders orders = orders_for(own, member, member.cargo == nullptr ? turn++ : 0);
    orders.threats = threats;
    orders.players = roster.players;
    const bool throws = orders.may_throw && own.controls.fire && last_wreck == member.wreck;
    context_.authority.drive(id, member.mate.drive(own, orders));
    const std::optional<RadioLine> line = throws ? RadioLine::kCatch : member.mate.radio_line();
    if (line && (throws || world_.tick() >= member.next_call)) {
      say_on_radio(context_, {id, *line});
      member.next_call = world_.tick() + context_.ticks(kSecondsBetweenCalls);
    }
    if (!throws) continue;
    --member.packs;
    revival_.throw_pack(own, *context_.authority.level_model(plan_.repair_pack), member.wreck);
  }
}

void Team::update_members(const CrewRoster& roster) {
  std::erase_if(members_,
                [&](const auto& entry) { return !roster.teammates.contains(entry.first); });
  for (const auto& [id, index] : roster.teammates) {
    if (members_.contains(id)) continue;
    members_.emplace(id,
                     Member{Teammate(map_, role_of(index), random_.bits()), plan_.repair_packs});
  }
  captains_ = roster.active;
  if (!captains_.empty()) return;
  for (const auto& [id, member] : members_) {
    if (member.mate.role() == CrewRole::kHauler &&
        (member.cargo != nullptr || world_.find(id)->is_wrecked()))
      captains_.push_back(id);
  }
}

// For as long as any of them can do it, and does.
bool Team::leaves_lifting_to_players(const CrewRoster& roster) {
  bool can_lift = false;
  for (const VehicleId id : roster.active) {
    if (cargo_.held_by(id) != nullptr) lifted_at_ = world_.tick();
    const VehicleState* vehicle = world_.find(id);
    can_lift = can_lift || (vehicle != nullptr && first_claw(world_.params(vehicle->model)));
  }
  return can_lift && world_.tick() < lifted_at_ + context_.ticks(kSecondsToLift);
}

// A crew with players does not win without them: haulers leave the last of several cargo until a
// player has lifted one, or has driven out to one and stopped.
bool Team::waits_for_players(const CrewRoster& roster) {
  for (const VehicleId id : roster.players) {
    const VehicleState* player = world_.find(id);
    if (player == nullptr) continue;
    const Cargo* nearest = cargo_.nearest_lying(place_of(*player));
    const bool stands_by = nearest != nullptr && plan_.home.depth_at(nearest->at) < 0 &&
                           length(nearest->at - place_of(*player)) < kBesideCargo &&
                           length(player->body.velocity) < 1 && player->controls.throttle <= 0;
    players_took_part_ = players_took_part_ || stands_by || cargo_.held_by(id) != nullptr;
  }
  return !players_took_part_ && !roster.players.empty() && plan_.cargo.size() > 1;
}

void Team::ask_for_players(VehicleId hauler) {
  if (world_.tick() < next_request_) return;
  say_on_radio(context_, {hauler, RadioLine::kLastLoad});
  next_request_ = world_.tick() + context_.ticks(kSecondsBetweenRequests);
}

void Team::share_out_cargo(const CrewRoster& roster) {
  const bool leaves_last = waits_for_players(roster);
  const bool players_lift = leaves_lifting_to_players(roster);
  std::vector<const Cargo*> claimed;
  for (auto& [id, member] : members_) {
    if (member.mate.role() != CrewRole::kHauler) continue;
    const Cargo* last = std::exchange(member.cargo, cargo_.held_by(id));
    const bool is_free = last != nullptr && !last->delivered && last->holder == kNoVehicle;
    if (member.cargo == nullptr && is_free && !players_lift) member.cargo = last;
    if (is_getting_nowhere(id, member)) {
      cargo_.recall(*member.cargo);
      unreachable_.push_back(std::exchange(member.cargo, nullptr));
    }
    claimed.push_back(member.cargo);
  }
  for (auto& [id, member] : members_) {
    if (member.mate.role() != CrewRole::kHauler || member.cargo != nullptr || players_lift)
      continue;
    const auto is_unclaimed = [&](const Cargo& cargo) {
      return !cargo.delivered && std::ranges::count(claimed, &cargo) == 0;
    };
    if (leaves_last && std::ranges::count_if(cargo_.all(), is_unclaimed) == 1) {
      ask_for_players(id);
      continue;
    }
    std::vector<const Cargo*> excluded = claimed;
    excluded.insert(excluded.end(), unreachable_.begin(), unreachable_.end());
    member.cargo = cargo_.nearest_lying(place_of(*world_.find(id)), excluded);
    if (member.cargo == nullptr) unreachable_.clear();
    claimed.push_back(member.cargo);
  }
}

bool Team::is_getting_nowhere(VehicleId hauler, Member& member) const {
  const VehicleState& own = *world_.find(hauler);
  const bool fetches =
      member.cargo != nullptr && member.cargo->holder == kNoVehicle && !own.is_wrecked();
  const bool is_late = world_.tick() > member.progress_at + context_.ticks(kSecondsToProgress);
  const bool progressed =
      !fetches || length(place_of(own) - member.progress_place) > kHaulerProgress;
  if (!progressed && !is_late) return false;
  member.progress_place = place_of(own);
  member.progress_at = world_.tick();
  return !progressed;
}

// It keeps to one until another is much nearer, so that a captain who wavers between two does not
// send the scout back and forth.
const Cargo* Team::cargo_to_show(VehicleId captain, const Cargo* last) const {
  const auto hauler = members_.find(captain);
  if (const Cargo* own = hauler != members_.end() ? hauler->second.cargo : cargo_.held_by(captain))
    return own;
  const Vec2 at = place_of(*world_.find(captain));
  const Cargo* nearest = cargo_.nearest_lying(at);
  const bool keeps_on = last != nullptr && !last->delivered && last->holder == kNoVehicle &&
                        length(last->at - at) < length(nearest->at - at) + kWorthTurningFor;
  return keeps_on ? last : nearest;
}

// A player's comes first, and then the nearest. Others stand in when no recovery vehicle runs.
VehicleId Team::wreck_for(const VehicleState& own, const Member& member,
                          const CrewRoster& roster) const {
  // A hauler with work to do is the last resort.
  const auto priority_of = [](const Member& each) {
    return each.mate.role() == CrewRole::kRecovery ? 0 : each.cargo == nullptr ? 1 : 2;
  };
  const auto is_better = [&](const auto& other) {
    return priority_of(other.second) < priority_of(member) &&
           !world_.find(other.first)->is_wrecked();
  };
  const auto is_wreck = [&](VehicleId id) { return find_wreck(world_, id) != nullptr; };
  if (std::ranges::any_of(members_, is_better) ||
      (member.cargo != nullptr && std::ranges::none_of(roster.players, is_wreck)))
    return kNoVehicle;
  VehicleId best = kNoVehicle;
  std::pair least{true, Box::kFar};
  for (const VehicleId id : roster.crew) {
    const VehicleState* wreck = find_wreck(world_, id);
    if (id == own.id || wreck == nullptr) continue;
    const std::pair order{std::ranges::count(captains_, id) == 0,
                          length(place_of(*wreck) - place_of(own))};
    if (order >= least) continue;
    least = order;
    best = id;
  }
  return best;
}

// Those with no cargo are assigned to the captains in turn.
TeammateOrders Team::orders_for(const VehicleState& own, Member& member, std::size_t turn) const {
  TeammateOrders orders{.home = plan_.home, .wreck = world_.find(member.wreck)};
  orders.may_throw = orders.wreck != nullptr && !own.is_wrecked() && member.packs > 0 &&
                     member.mate.role() == CrewRole::kRecovery && !revival_.has_pack(member.wreck);
  if (member.cargo != nullptr) {
    orders.cargo = world_.find(member.cargo->vehicle);
    orders.route = cargo_.route_for(*member.cargo);
    return orders;
  }
  if (captains_.empty() || captains_[turn % captains_.size()] == own.id) return orders;
  const VehicleId captain = captains_[turn % captains_.size()];
  orders.captain = world_.find(captain);
  if (orders.captain == nullptr) return orders;
  orders.rank = turn / captains_.size();
  for (const auto& [id, other] : members_) {
    const std::span<const RatedPost> posts = other.mate.posts();
    if (id != own.id && !posts.empty())
      orders.taken.push_back({posts.front().post.at.xy(), map_.radius_of(*world_.find(id)) + 2});
  }
  member.showing = cargo_to_show(captain, member.showing);
  if (member.showing != nullptr) orders.route = cargo_.route_for(*member.showing);
  return orders;
}

}  // namespace switchback
