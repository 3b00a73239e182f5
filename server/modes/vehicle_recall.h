// Brings an empty vehicle to its player, when it is called or when the player strays.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "common/ai/navigation/go_to.h"
#include "server/modes/mode.h"

namespace switchback {

class VehicleRecall {
 public:
  // The authority outlives this.
  VehicleRecall(Authority& authority, const AiDrivers& drivers, const RecallSettings& settings);

  // Before each tick. It leaves alone the mode's contestants.
  void update(const Mode& mode);
  void list_drivers(std::vector<ActiveDriver>& drivers) const;

 private:
  struct Trip {
    VehicleId vehicle = kNoVehicle;
    GoTo order;
    Tick directed_at = 0;
    bool called = false;
  };
  // What is kept about a player for as long as it is out of its vehicle.
  struct Recall {
    std::optional<Trip> trip;
    std::optional<Vec2> failed_at;
  };

  bool has_strayed(const UnseatedPlayer& caller, const Recall& recall) const;
  void end_trip(Recall& recall);
  void give_up(const UnseatedPlayer& caller, Recall& recall, const Reason& reason);
  void serve(const UnseatedPlayer& caller, Recall& recall, bool claimed);

  Authority& authority_;
  const World& world_;
  std::shared_ptr<const Atlas> atlas_;
  double stray_distance_;
  Navigation& navigation_;
  std::map<std::uint32_t, Recall> recalls_;  // by player
};

}  // namespace switchback
