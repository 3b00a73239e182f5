// One patrol: what it sees, and how it drives for each task. Its squad gives it the task.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "server/modes/salvage/patrol/suspicion.h"
#include "server/modes/salvage/tactics/sight.h"
#include "server/modes/salvage/tactics/goal_driver.h"
#include "common/core/random.h"

namespace switchback {

enum class PatrolTask : std::uint8_t { kRounds, kInvestigating, kWatching, kAttacking };

// What the whole squad has come to.
struct SquadState {
  bool bold = false;
  bool searching = false;
};

class Patrol {
 public:
  // The tactical map outlives it.
  Patrol(TacticalMap& tactical_map, VehicleId vehicle, PatrolRoute patrol_route, std::uint64_t seed);

  // Each of these is for each tick. `intruders` are those that it looks for.
  void look(const VehicleState& own, std::span<const VehicleState* const> intruders, SquadState squad_state);
  Input drive(const VehicleState& own, SquadState squad_state);

  // It stands for `delay` seconds before it starts.
  void assign(PatrolTask task, Vec2 place, double delay);
  void end_task_in(double seconds) { task_left_ = seconds; }
  // Whether it has finished looking around the place, or has lost its target.
  bool has_finished_task() const;

  VehicleId vehicle() const { return vehicle_; }
  PatrolTask task() const { return task_; }
  Vec2 place() const { return place_; }
  Sight sight(SquadState squad_state) const;
  Suspicion& suspicion() { return suspicion_; }
  const Suspicion& suspicion() const { return suspicion_; }
  // Whom it saw last, and where.
  VehicleId target() const { return target_; }
  Vec2 sighting() const { return sighting_; }
  const Driver& driver() const { return goal_driver_.driver(); }

 private:
  Input make_rounds(const VehicleState& own, SquadState squad_state);
  Input investigate(const VehicleState& own, SquadState squad_state);
  Input attack(const VehicleState& own);
  Input approach(const VehicleState& own, Vec2 goal, double gap, double speed);
  std::optional<Vec2> hiding_place_near(const VehicleState& own, Vec2 at, double range);

  TacticalMap* tactical_map_;
  VehicleId vehicle_;
  PatrolRoute patrol_route_;
  Random random_;
  GoalDriver goal_driver_;
  Suspicion suspicion_;
  PatrolTask task_ = PatrolTask::kRounds;
  Vec2 place_;
  std::size_t corner_ = 1;      // of its route, that it makes for
  std::optional<Vec2> detour_;  // to where someone could hide
  int sweeps_ = 0;
  int damage_ = 0;  // that it had a tick ago
  VehicleId target_ = kNoVehicle;
  Vec2 sighting_;
  // Seconds.
  double delay_ = 0;
  double task_left_ = 0;
  double on_leg_ = 0;
  double lingered_ = 0;
  double unseen_for_ = 0;
};

}  // namespace switchback
