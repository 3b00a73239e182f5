// Brings an empty vehicle to its player, when it is called or when the player strays.
#pragma once

#include <memory>
#include <vector>

#include "server/modes/match_settings.h"

namespace switchback {

class DrivingMap;
class Authority;
class Mode;
struct ActiveDriver;

class VehicleRecall {
 public:
  // The authority outlives this.
  VehicleRecall(Authority& authority, std::shared_ptr<const DrivingMap> driving_map,
                const RecallSettings& settings);
  VehicleRecall(const VehicleRecall&) = delete;
  VehicleRecall& operator=(const VehicleRecall&) = delete;
  ~VehicleRecall();

  // Before each tick. It leaves alone the vehicles that the mode claims.
  void update(const Mode& mode);
  void list(std::vector<ActiveDriver>& drivers) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace switchback
