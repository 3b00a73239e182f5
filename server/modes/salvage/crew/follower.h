// Keeps a teammate with its captain: fanned out in the open, in file on a climb, and in cover when
// the captain is.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "server/modes/salvage/crew/teammate_orders.h"
#include "server/modes/salvage/tactics/goal_driver.h"
#include "server/modes/salvage/tactics/post_query.h"

namespace switchback {

enum class Stance : std::uint8_t { kOpen, kClimb, kCover };

// Whether the player is in the open, on a climb or in cover. It changes only once the player has
// gone far enough, so one who wavers at a border does not send its teammates back and forth.
class StanceTracker {
 public:
  static constexpr double kClimbCommitment = 15;  // m from where the player crossed the border
  static constexpr double kCoverCommitment = 4;   // m inside cover, or outside it

  // `cover_depth` is negative outside cover.
  void observe(Vec2 at, bool on_climb, double cover_depth) {
    if (on_climb == climbing_ || !crossed_at_) crossed_at_ = at;
    if (length(at - *crossed_at_) > kClimbCommitment) {
      climbing_ = on_climb;
      crossed_at_ = at;
    }
    covered_ = cover_depth > (covered_ ? -kCoverCommitment : kCoverCommitment);
  }

  Stance stance() const {
    return climbing_ ? Stance::kClimb : covered_ ? Stance::kCover : Stance::kOpen;
  }

 private:
  bool climbing_ = false;
  bool covered_ = false;
  std::optional<Vec2> crossed_at_;
};

// Whether a vehicle can drive straight from the player to a place, from there some way forward, and
// from that back to the player. `forward` is a unit vector.
bool passes_line_checks(NavMesh& mesh, const Vec3& player, Vec2 forward, Vec2 place);

class Follower {
 public:
  // `gap` is the room that it leaves its captain, in meters.
  Follower(TacticalMap& map, double gap) : map_(&map), gap_(gap) {}

  // Both are for each tick, but a teammate may watch without driving.
  void watch(const VehicleState& own, const TeammateOrders& orders);
  Input drive(const VehicleState& own, const TeammateOrders& orders, GoalDriver& driver,
              std::optional<RadioLine>& radio_line);

  Stance stance() const { return stance_.stance(); }
  // The best first, which is the one that it has taken.
  std::span<const RatedPost> posts() const { return posts_; }

 private:
  double cover_depth(PostMap& map, Vec2 at) const;
  Vec2 back_along_trail(double meters) const;
  bool make_room(const VehicleState& own, const VehicleState* player);
  void choose(const VehicleState& own, const TeammateOrders& orders);

  TacticalMap* map_;
  double gap_;
  VehicleId captain_ = kNoVehicle;
  StanceTracker stance_;
  std::deque<Vec2> trail_;  // of the captain, the newest first
  std::vector<RatedPost> posts_;
  bool has_observed_ = false;  // the stance at the head of the trail
  bool has_chosen_ = false;
  Vec3 goal_;
  Area vacated_;
  Vec2 way_out_;  // of there, away from the player
  // Seconds.
  double vacated_for_ = 0;
  double until_choice_ = 0;
};

}  // namespace switchback
