// A bot's orders on a server that holds races or derbies.
#pragma once

#include <cstdint>
#include <memory>

#include "client/replica/replica.h"
#include "common/ai/driver.h"

namespace switchback {

// In a race it waits for the start and then follows the route, unless it is to swerve or ram.
class Racing {
 public:
  explicit Racing(Behavior behavior) : behavior_(behavior) {}

  // Once a tick, in place of `drive_replica`.
  Input drive(Driver& driver, const Replica& replica);

 private:
  enum class Order : std::uint8_t { kRoam, kHold, kRace, kBrawl };

  void give(Order order, Driver& driver, const Level& level);

  Behavior behavior_;
  Order order_ = Order::kRoam;
  std::shared_ptr<const DrivingLine> line_;
  bool missed_ = false;
  Presses drivers_resets_ = 0;
  Presses resets_ = 0;  // those, and one for each missed checkpoint
};

}  // namespace switchback
