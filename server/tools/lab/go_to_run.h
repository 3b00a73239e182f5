// `drive --ai --to`: a driver that is sent to a point, and what it tells the user.
#pragma once

#include "common/ai/navigation/go_to_order.h"

namespace switchback {

class GoToRun {
 public:
  // The level must outlive it. Meshes are kept in the user's cache folder.
  GoToRun(const Level& level, Vec2 goal, const DriverSettings& settings);

  Input drive(const World& world, VehicleId vehicle);
  // Throws if the driver gave up, and warns if it has yet to arrive.
  void report_outcome(const World& world, VehicleId vehicle) const;

 private:
  Navigation navigation_;
  GoToOrder order_;
};

}  // namespace switchback
