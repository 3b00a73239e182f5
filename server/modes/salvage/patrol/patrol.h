// One patrol: what it sees, and how it drives for each task. Its squad gives it the task.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "common/core/random.h"
#include "common/core/scalar.h"
#include "server/modes/salvage/radio.h"
#include "server/modes/salvage/tactics/goal_driver.h"
#include "server/modes/salvage/tactics/sight.h"

namespace switchback {

// How sure a patrol is that someone is there.
class Suspicion {
 public:
  static constexpr double kDistracted = 0.4;  // it is aware at 1
  // Each second: of one who is barely in range, of one right in front, and of nobody.
  static constexpr double kSlowestRise = 0.08;
  static constexpr double kFastestRise = 0.5;
  static constexpr double kFade = 0.1;

  // See `visibility`. Once it is aware, it stays so until it is told otherwise.
  void perceive(double visibility, double step) {
    if (value_ == 1) return;
    const double rate = visibility > 0 ? mix(kSlowestRise, kFastestRise, visibility) : -kFade;
    value_ = saturate(value_ + rate * step);
  }
  void keep_distracted() { value_ = std::max(value_, kDistracted); }
  void lose_track() { value_ = (1 + kDistracted) / 2; }
  void dismiss() { value_ = std::min(value_, 0.9 * kDistracted); }

  double value() const { return value_; }
  Alertness alertness() const {
    if (value_ >= kDistracted) return value_ == 1 ? Alertness::kAware : Alertness::kDistracted;
    return value_ > 0 ? Alertness::kNoticing : Alertness::kCalm;
  }

 private:
  double value_ = 0;
};

enum class PatrolTask : std::uint8_t { kRounds, kInvestigating, kWatching, kAttacking };

// What the whole squad has come to.
struct SquadState {
  bool bold = false;
  bool searching = false;
};

class Patrol {
 public:
  // The tactical map outlives it.
  Patrol(TacticalMap& map, VehicleId vehicle, PatrolRoute route, std::uint64_t seed);

  // Each of these is for each tick. `intruders` are those that it looks for.
  void look(const VehicleState& own, std::span<const VehicleState* const> intruders,
            SquadState squad);
  Input drive(const VehicleState& own, SquadState squad);

  // It stands for `delay` seconds before it starts.
  void assign(PatrolTask task, Vec2 place, double delay);
  void end_task_in(double seconds) { task_left_ = seconds; }
  // Whether it has finished looking around the place, or has lost its target.
  bool has_finished_task() const;

  VehicleId vehicle() const { return vehicle_; }
  PatrolTask task() const { return task_; }
  Sight sight(SquadState squad) const;
  Suspicion& suspicion() { return suspicion_; }
  const Suspicion& suspicion() const { return suspicion_; }
  // Where it last saw someone.
  Vec2 sighting() const { return sighting_; }
  const Driver& driver() const { return driver_.driver(); }

 private:
  Input make_rounds(const VehicleState& own, SquadState squad);
  Input investigate(const VehicleState& own, SquadState squad);
  Input attack(const VehicleState& own);
  Input approach(const VehicleState& own, Vec2 goal, double gap, double speed);
  std::optional<Vec2> hiding_place_near(const VehicleState& own, Vec2 at, double range);

  TacticalMap* map_;
  VehicleId vehicle_;
  PatrolRoute route_;
  Random random_;
  GoalDriver driver_;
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
