// A race as the server last told of it. A client counts nothing itself.
#pragma once

#include <vector>

#include "proto/messages/race.h"

namespace switchback {

struct RaceView {
  RaceStatus status;
  std::vector<Standing> standings;  // the leader first

  // Null for a vehicle that is not in the race.
  const Standing* find(VehicleId vehicle) const;
  void absorb(const RaceUpdate& update);
};

}  // namespace switchback
