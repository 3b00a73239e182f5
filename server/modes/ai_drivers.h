// AI drivers at the wheels of the server's vehicles.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "common/ai/driver.h"
#include "common/core/random.h"
#include "server/modes/driver_debug_draw.h"

namespace switchback {

class Authority;
class Navigation;

// A driver is detached as soon as a player takes its seat or its vehicle is removed.
class AiDrivers {
 public:
  // See `Navigation` for the folder.
  AiDrivers(Authority& authority, std::uint64_t seed, const DriverSettings& settings,
            const std::optional<std::string>& cache_folder);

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

  // Every driver of a match shares these, and so one budget for planning.
  const std::shared_ptr<const Atlas>& atlas() const { return atlas_; }
  const std::shared_ptr<Navigation>& navigation() const { return navigation_; }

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
  std::shared_ptr<Navigation> navigation_;
  std::map<VehicleId, Seated> drivers_;
};

}  // namespace switchback
