#include "client/bots/racing.h"

#include <utility>

#include "client/bots/bot_driver.h"
#include "client/replica/race_view.h"
#include "common/ai/driving_line.h"
#include "proto/messages/derby.h"

namespace switchback {

Input Racing::drive(Driver& driver, const Replica& replica) {
  if (replica.world() == nullptr) return {};
  const Level& level = replica.world()->level();
  const Standing* own = level.race ? replica.race().find(replica.own_vehicle()) : nullptr;
  const bool competes = behavior_ == Behavior::kCruise || behavior_ == Behavior::kChurn;
  if (const DerbyStatus& derby = replica.derby(); derby.phase != RacePhase::kNone) {
    give(replica.tick() < derby.start ? Order::kHold : Order::kBrawl, driver, level);
  } else if (own != nullptr && replica.tick() < replica.race().status.start) {
    give(Order::kHold, driver, level);
  } else {
    give(own != nullptr && competes ? Order::kRace : Order::kRoam, driver, level);
  }

  const bool missed =
      order_ == Order::kRace && own->progress.state == RacerState::kMissedCheckpoint;
  if (!std::exchange(missed_, missed) && missed) ++resets_;
  Input input = drive_replica(driver, replica);
  // A driver's count also changes when it takes up the vehicle's, which is no press.
  const ShownVehicle* shown = replica.find(replica.own_vehicle());
  const bool changed = std::exchange(drivers_resets_, input.reset) != input.reset;
  if (changed && shown != nullptr && input.reset != shown->state.controls.reset) ++resets_;
  input.reset = resets_;
  return input;
}

void Racing::give(Order order, Driver& driver, const Level& level) {
  if (std::exchange(order_, order) == order) return;
  if (order == Order::kRoam) driver.roam(behavior_);
  if (order == Order::kHold) driver.hold();
  if (order == Order::kBrawl) driver.brawl();
  if (order != Order::kRace) return;
  if (!line_) line_ = std::make_shared<const DrivingLine>(*level.find_route(level.race->route));
  driver.race(line_);
}

}  // namespace switchback
