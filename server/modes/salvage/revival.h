// Brings a crew's wrecks back: sooner for each helper that stands by, and each repair pack.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "common/sim/world.h"

namespace switchback {

class Authority;

class Revival {
 public:
  static constexpr double kSeconds = 10;         // with one helper
  static constexpr double kAbandonedAfter = 90;  // s, if nobody revives it

  explicit Revival(Authority& authority);

  // Once a tick. Returns how many it revived.
  int update(std::span<const VehicleId> crew);
  // Throws a pack where the vehicle's controls aim; see `rescue`.
  void throw_pack(const VehicleState& thrower, ModelId pack, VehicleId wreck);
  // Takes the packs out of the world.
  void clear();

  // Whether one is on its way to a wreck, or at work on it.
  bool has_pack(VehicleId wreck) const;
  double progress(VehicleId wreck) const;
  // The wrecks that have lain too long.
  std::vector<VehicleId> abandoned() const;

 private:
  struct WreckProgress {
    double progress = 0;
    double age = 0;  // s
  };
  struct Pack {
    VehicleId vehicle = kNoVehicle;
    VehicleId wreck = kNoVehicle;
    double age = 0;
    bool arrived = false;
  };

  bool is_beside(const VehicleState& helper, const VehicleState& wreck) const;
  int count_helpers(const VehicleState& wreck, std::span<const VehicleId> crew) const;
  void follow_packs();

  Authority& authority_;
  const World& world_;
  std::map<VehicleId, WreckProgress> wrecks_;
  std::vector<Pack> packs_;
};

}  // namespace switchback
