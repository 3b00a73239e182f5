// An AI driver that sees what a replica shows.
#pragma once

#include <vector>

#include "client/replica/replica.h"
#include "common/ai/driver.h"

namespace switchback {

inline Input drive_replica(Driver& driver, const Replica& replica) {
  if (replica.world() == nullptr) return {};
  std::vector<ObservedVehicle> sightings;
  sightings.reserve(replica.vehicles().size());
  for (const ShownVehicle& shown : replica.vehicles())
    sightings.push_back({&shown.state, shown.lag});
  return driver.drive(*replica.world(), replica.own_vehicle(), sightings);
}

}  // namespace switchback
