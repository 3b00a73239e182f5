// Decides what the hits of each step do. Only a server has one, and it answers with commands.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/core/random.h"
#include "common/sim/world.h"

namespace switchback {

// What the server knows of a vehicle's driver, and a world does not.
struct DriverQueries {
  std::function<bool(VehicleId)> is_manned = [](VehicleId) { return true; };
  // Of a vehicle that an AI drives, in radians over the map.
  std::function<std::optional<double>(VehicleId)> intended_heading;
  // Whether what one vehicle does to another counts. By default it does.
  std::function<bool(VehicleId by, VehicleId victim)> allows_damage;
};

class DamageResolver {
 public:
  explicit DamageResolver(std::uint64_t seed = 1) : random_(seed) {}

  // Once after each step. The caller applies the changes before the next, in order. They last
  // until the next call.
  std::span<const Change> resolve(const World& world, const DriverQueries& drivers = {});
  // Of a vehicle that has been repaired or put elsewhere: what it took before that is void.
  void forget(VehicleId vehicle);

 private:
  // One crash, which the solver spreads over a few ticks.
  struct Crash {
    double impulse = 0;
    Tick last = 0;
  };
  // Damage that is too little for a command yet.
  struct PendingDamage {
    double damage = 0;  // in the units of `VehicleCondition::damage`
    double depth = 0;   // cm
    double scrape = 0;
    Vec3 point;
    VehicleId by = kNoVehicle;
    Tick since = 0;
  };
  // An AI or rail vehicle that was rammed a moment ago.
  struct RecentRam {
    VehicleId by = kNoVehicle;
    Tick at = 0;
    std::optional<double> heading;  // that it meant to keep
    std::optional<RailState> rail;
  };

  void resolve_impact(const World& world, const DriverQueries& drivers, const VehicleState& victim,
                      const HitEvent& hit);
  void resolve_shot(const World& world, const DriverQueries& drivers, const VehicleState& shooter);
  // `speed` is the harmful part of a hit, over the victim's mass.
  PendingDamage& add_pending(const World& world, const VehicleState& victim, const HitEvent& hit,
                             double speed);
  void flush_pending_damage(const World& world);
  void detect_spin_outs(const World& world);
  void wreck(const World& world, const VehicleState& victim, VehicleId by, WreckCause cause,
             const Vec3& point);

  Random random_;
  std::map<std::pair<VehicleId, VehicleId>, Crash> crashes_;  // by victim and striker
  std::map<VehicleId, PendingDamage> pending_;
  std::map<VehicleId, RecentRam> rammed_;
  std::vector<VehicleId> wrecked_;    // in this call
  std::vector<VehicleId> forgotten_;  // since the last one
  std::vector<Change> changes_;
};

}  // namespace switchback
