// AI drivers at the wheels of the server's vehicles.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "common/ai/driver.h"
#include "common/core/random.h"
#include "server/modes/driver_debug_draw.h"

namespace switchback {

class Authority;

// A driver is detached as soon as a player takes its seat or its vehicle is removed.
class AiDrivers {
 public:
  AiDrivers(Authority& authority, std::uint64_t seed, const DriverSettings& settings);

  // Seats a new driver, who holds still until it has an order. Null if there is no such vehicle or
  // a player drives it. The pointer lasts until the driver is detached or replaced.
  Driver* attach(VehicleId vehicle, double max_throttle = 1);
  // Parks the vehicle.
  void detach(VehicleId vehicle);
  // Null when the vehicle has no such driver.
  Driver* find(VehicleId vehicle);
  // Before each tick: gives the authority every driver's input.
  void drive();
  void list_drivers(std::vector<ActiveDriver>& drivers) const;

  // Made when it is first needed.
  const std::shared_ptr<const Atlas>& atlas();
  bool has_atlas() const { return atlas_ != nullptr; }

 private:
  struct Seated {
    Driver driver;
    float max_throttle = 1;
  };

  bool is_vacant(VehicleId vehicle) const;

  Authority& authority_;
  Random random_;
  DriverSettings settings_;
  std::shared_ptr<const Atlas> atlas_;
  std::map<VehicleId, Seated> drivers_;
};

}  // namespace switchback
