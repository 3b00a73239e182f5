// Who could take part in a round.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "server/modes/mode.h"

namespace switchback {

// A driver in a vehicle. Another driver or another vehicle makes another entrant.
struct Entrant {
  VehicleId vehicle = kNoVehicle;
  std::uint32_t player = 0;  // 0 for an opponent
  std::string name;
};

class EntrantFinder {
 public:
  // Opponents and then players who are at the wheel of a vehicle that the mode admits. It calls
  // `turn_away` once for each player who gets into any other.
  std::vector<Entrant> find(const ModeContext& context, const Mode& mode,
                            const std::function<void(const Entrant&)>& turn_away = {});

 private:
  std::map<std::uint32_t, VehicleId> turned_away_;
};

}  // namespace switchback
