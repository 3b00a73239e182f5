#include "server/modes/salvage/team.h"

#include <algorithm>
#include <array>

#include "common/vehicle/gear/shapes.h"
#include "server/authority/authority.h"

namespace switchback {
namespace {

constexpr int kSecondsBetweenCalls = 4;  // of one teammate

}  // namespace

// A crew needs only one to show the way.
CrewRole role_of(std::size_t opponent) {
  const auto role = static_cast<CrewRole>(opponent % 4);
  return role == CrewRole::kScout && opponent >= 4 ? CrewRole::kEscort : role;
}

Team::Team(Authority& authority, Theater& theater, const Manifest& manifest, Revival& revival,
           std::uint64_t seed)
    : authority_(authority),
      theater_(theater),
      world_(authority.world()),
      plan_(*world_.level().salvage),
      manifest_(manifest),
      revival_(revival),
      random_(seed) {}

void Team::update(const Muster& muster, std::span<const Threat> threats) {
  enlist(muster);
  share_out_cargo(muster);
  std::size_t turn = 0;
  for (auto& [id, member] : members_) {
    const VehicleState& own = *world_.find(id);
    const VehicleId last_wreck = std::exchange(member.wreck, wreck_for(own, member, muster));
    Briefing briefing = brief(own, member, member.cargo == nullptr ? turn++ : 0);
    briefing.threats = threats;
    const bool throws = briefing.may_throw && own.controls.fire && last_wreck == member.wreck;
    authority_.drive(id, member.mate.drive(own, briefing));
    const std::optional<RadioLine> line = throws ? RadioLine::kCatch : member.mate.says();
    if (line && (throws || world_.tick() >= member.next_call)) {
      authority_.broadcast(RadioCall{id, *line});
      member.next_call = world_.tick() + Tick{kSecondsBetweenCalls} * world_.tick_rate();
    }
    if (!throws) continue;
    --member.packs;
    revival_.throw_pack(own, *authority_.level_model(plan_.repair_pack), member.wreck);
  }
}

void Team::enlist(const Muster& muster) {
  std::erase_if(members_,
                [&](const auto& entry) { return !muster.teammates.contains(entry.first); });
  for (const auto& [id, index] : muster.teammates) {
    if (members_.contains(id)) continue;
    members_.emplace(
        id, Member{Teammate(theater_, role_of(index), random_.bits()), plan_.repair_packs});
  }
  captains_ = muster.players;
  if (!captains_.empty()) return;
  for (const auto& [id, member] : members_) {
    if (member.mate.role() == CrewRole::kHauler &&
        (member.cargo != nullptr || world_.find(id)->is_wrecked()))
      captains_.push_back(id);
  }
}

// The lifting is left to players who can do it.
void Team::share_out_cargo(const Muster& muster) {
  const bool players_lift = std::ranges::any_of(muster.players, [&](VehicleId id) {
    return first_claw(world_.params(world_.find(id)->model)).has_value();
  });
  std::vector<const Cargo*> claimed;
  for (auto& [id, member] : members_) {
    if (member.mate.role() != CrewRole::kHauler) continue;
    const Cargo* last = std::exchange(member.cargo, manifest_.held_by(id));
    if (member.cargo != nullptr || players_lift) continue;
    const bool keeps_on = last != nullptr && !last->delivered && last->holder == kNoVehicle &&
                          std::ranges::count(claimed, last) == 0;
    member.cargo = keeps_on ? last : manifest_.nearest_lying(place_of(*world_.find(id)), claimed);
    claimed.push_back(member.cargo);
  }
}

// A player's comes first, and then the nearest. Anyone stands in when no recovery vehicle runs.
VehicleId Team::wreck_for(const VehicleState& own, const Member& member,
                          const Muster& muster) const {
  const auto recovers = [&](const auto& entry) {
    return entry.second.mate.role() == CrewRole::kRecovery &&
           !world_.find(entry.first)->is_wrecked();
  };
  const CrewRole role = member.mate.role();
  if (role != CrewRole::kRecovery &&
      (member.cargo != nullptr || std::ranges::any_of(members_, recovers)))
    return kNoVehicle;
  VehicleId best = kNoVehicle;
  std::pair least{true, Box::kFar};
  for (const VehicleId id : muster.crew) {
    const VehicleState* wreck = world_.find(id);
    if (id == own.id || wreck == nullptr || !wreck->is_wrecked()) continue;
    const std::pair order{std::ranges::count(captains_, id) == 0,
                          length(place_of(*wreck) - place_of(own))};
    if (order >= least) continue;
    least = order;
    best = id;
  }
  return best;
}

// Those with no cargo are dealt out to the captains in turn.
Briefing Team::brief(const VehicleState& own, const Member& member, std::size_t turn) const {
  Briefing briefing{.home = plan_.home, .wreck = world_.find(member.wreck)};
  briefing.may_throw = briefing.wreck != nullptr && !own.is_wrecked() && member.packs > 0 &&
                       member.mate.role() == CrewRole::kRecovery &&
                       !revival_.has_pack(member.wreck);
  if (member.cargo != nullptr) {
    briefing.cargo = world_.find(member.cargo->vehicle);
    briefing.route = manifest_.route_for(*member.cargo);
    return briefing;
  }
  if (captains_.empty() || captains_[turn % captains_.size()] == own.id) return briefing;
  const VehicleId captain = captains_[turn % captains_.size()];
  briefing.captain = world_.find(captain);
  briefing.rank = turn / captains_.size();
  for (const auto& [id, other] : members_) {
    const std::span<const RatedPost> posts = other.mate.posts();
    if (id != own.id && !posts.empty())
      briefing.taken.push_back(
          {posts.front().post.at.xy(), theater_.radius_of(*world_.find(id)) + 2});
  }
  const auto hauler = members_.find(captain);
  const Cargo* cargo = hauler != members_.end() ? hauler->second.cargo : manifest_.held_by(captain);
  if (cargo == nullptr) cargo = manifest_.nearest_lying(place_of(*briefing.captain));
  if (cargo != nullptr) briefing.route = manifest_.route_for(*cargo);
  return briefing;
}

}  // namespace switchback
