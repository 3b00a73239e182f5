// An AI member of a crew. In each tick it picks one behavior, by its role and its briefing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "common/ai/crew/follower.h"
#include "common/ai/crew/hauler.h"
#include "common/ai/crew/leader.h"

namespace switchback {

enum class CrewRole : std::uint8_t { kHauler, kRecovery, kScout, kEscort };

class Teammate {
 public:
  // The theater outlives it.
  Teammate(Theater& theater, CrewRole role, std::uint64_t seed);

  // Once a tick.
  Input drive(const VehicleState& own, const Briefing& briefing);

  CrewRole role() const { return role_; }
  // These tell of the last tick.
  std::optional<RadioLine> says() const { return says_; }
  std::span<const RatedPost> posts() const;
  const Follower& follower() const { return follower_; }
  const std::optional<Leader>& leader() const { return leader_; }
  const Driver& driver() const { return wheelman_.driver(); }

 private:
  enum class Doing : std::uint8_t { kWaiting, kRescuing, kHauling, kLeading, kFollowing };

  Doing decide(const VehicleState& own, const Briefing& briefing);
  Input act(const VehicleState& own, const Briefing& briefing);
  Input returning_fire(const VehicleState& own, const Briefing& briefing, Input input) const;

  Theater* theater_;
  CrewRole role_;
  Wheelman wheelman_;
  Follower follower_;
  Hauler hauler_;
  std::optional<Leader> leader_;
  const LeadRoute* route_ = nullptr;  // the leader's
  Doing doing_ = Doing::kWaiting;
  std::optional<RadioLine> says_;
};

}  // namespace switchback
