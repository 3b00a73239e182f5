// One patrol: what it sees, and how it drives for each task. Its squad gives it the task.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "common/ai/patrol/suspicion.h"
#include "common/ai/tactics/sight.h"
#include "common/ai/tactics/wheelman.h"
#include "common/core/random.h"

namespace switchback {

enum class PatrolTask : std::uint8_t { kRounds, kInvestigating, kWatching, kAttacking };

// What the whole squad has come to.
struct Temper {
  bool bold = false;
  bool searching = false;
};

class Patrol {
 public:
  // The theater outlives it.
  Patrol(Theater& theater, VehicleId vehicle, Beat beat, std::uint64_t seed);

  // Each of these is for each tick. `intruders` are those that it looks for.
  void look(const VehicleState& own, std::span<const VehicleState* const> intruders, Temper temper);
  Input drive(const VehicleState& own, Temper temper);

  // It stands for `delay` seconds before it starts.
  void assign(PatrolTask task, Vec2 place, double delay);
  void end_task_in(double seconds) { task_left_ = seconds; }
  // Whether it has finished looking around the place, or has lost its quarry.
  bool is_through() const;

  VehicleId vehicle() const { return vehicle_; }
  PatrolTask task() const { return task_; }
  Vec2 place() const { return place_; }
  Sight sight(Temper temper) const;
  Suspicion& suspicion() { return suspicion_; }
  const Suspicion& suspicion() const { return suspicion_; }
  // Whom it saw last, and where.
  VehicleId quarry() const { return quarry_; }
  Vec2 sighting() const { return sighting_; }
  const Driver& driver() const { return wheelman_.driver(); }

 private:
  Input make_rounds(const VehicleState& own, Temper temper);
  Input investigate(const VehicleState& own, Temper temper);
  Input attack(const VehicleState& own);
  Input approach(const VehicleState& own, Vec2 goal, double gap, double speed);
  std::optional<Vec2> hiding_place_near(const VehicleState& own, Vec2 at, double range);

  Theater* theater_;
  VehicleId vehicle_;
  Beat beat_;
  Random random_;
  Wheelman wheelman_;
  Suspicion suspicion_;
  PatrolTask task_ = PatrolTask::kRounds;
  Vec2 place_;
  std::size_t corner_ = 1;      // of its beat, that it makes for
  std::optional<Vec2> detour_;  // to where someone could hide
  int sweeps_ = 0;
  int damage_ = 0;  // that it had a tick ago
  VehicleId quarry_ = kNoVehicle;
  Vec2 sighting_;
  // Seconds.
  double delay_ = 0;
  double task_left_ = 0;
  double on_leg_ = 0;
  double lingered_ = 0;
  double unseen_for_ = 0;
};

}  // namespace switchback
