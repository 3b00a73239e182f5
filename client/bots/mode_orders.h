// Has a bot take part in whatever mode the server plays, by the orders in its game values.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "client/replica/replica.h"
#include "common/ai/driver.h"
#include "proto/values/round.h"

namespace switchback {

// Gives an AI driver what a replica shows, and returns its input.
inline Input drive_replica(Driver& driver, const Replica& replica) {
  if (replica.world() == nullptr) return {};
  std::vector<ObservedVehicle> observed;
  observed.reserve(replica.vehicles().size());
  for (const ShownVehicle& shown : replica.vehicles())
    observed.push_back({&shown.state, shown.lag});
  return driver.drive(*replica.world(), replica.own_vehicle(), observed);
}

class ModeOrders {
 public:
  // A bot that is to swerve or ram goes on doing so, in place of driving a course.
  explicit ModeOrders(RoamBehavior behavior) : behavior_(behavior) {}

  // Once a tick, in place of `drive_replica`.
  Input drive(Driver& driver, const Replica& replica);

 private:
  std::optional<BotTask> choose_task(const std::optional<BotOrder>& order,
                                     const Replica& replica) const;
  void start_task(const BotOrder& order, Driver& driver, const Level& level);

  RoamBehavior behavior_;
  std::optional<BotTask> task_ = BotTask::kRoam;  // nothing while it waits for the start
  std::shared_ptr<const DrivingLine> line_;
  bool needs_reset_ = false;
  Presses drivers_resets_ = 0;
  Presses resets_ = 0;  // those, and one for each that the mode called for
};

}  // namespace switchback
