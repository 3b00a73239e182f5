#include "client/bots/mode_orders.h"

#include <array>
#include <utility>

#include "common/ai/driving_line.h"

namespace switchback {

Input ModeOrders::drive(Driver& driver, const Replica& replica) {
  if (replica.world() == nullptr) return {};
  auto order = replica.values().read<BotOrder>(of_vehicle(replica.own_vehicle()));
  if (!order) order = replica.values().read<BotOrder>(kOfWorld);
  const std::optional<BotTask> task = choose_task(order, replica);
  if (std::exchange(task_, task) != task)
    start_task(order.value_or(BotOrder()), driver, replica.world()->level());
  if (task >= BotTask::kChase) {
    constexpr std::array kGoals{Pursuit::Goal::kChase, Pursuit::Goal::kPush,
                                Pursuit::Goal::kDefend};
    driver.pursue({kGoals[number_of(*task) - number_of(BotTask::kChase)], order->body,
                   order->area.center, order->area.radius});
  }

  const bool needs_reset = task == BotTask::kDriveCourse && order && order->needs_reset;
  if (!std::exchange(needs_reset_, needs_reset) && needs_reset) ++resets_;
  Input input = drive_replica(driver, replica);
  // A driver's count also changes when it takes up the vehicle's, which is no press.
  const ShownVehicle* shown = replica.find(replica.own_vehicle());
  const bool changed = std::exchange(drivers_resets_, input.reset) != input.reset;
  if (changed && shown != nullptr && input.reset != shown->state.controls.reset) ++resets_;
  input.reset = resets_;
  return input;
}

std::optional<BotTask> ModeOrders::choose_task(const std::optional<BotOrder>& order,
                                               const Replica& replica) const {
  if (!order) return BotTask::kRoam;
  const auto round = replica.values().read<RoundStatus>(kOfWorld);
  if (round && replica.tick() < round->start) return std::nullopt;
  const bool competes = behavior_ == RoamBehavior::kCruise || behavior_ == RoamBehavior::kChurn;
  const bool can_drive_course = competes && replica.world()->level().course;
  return order->task == BotTask::kDriveCourse && !can_drive_course ? BotTask::kRoam : order->task;
}

void ModeOrders::start_task(const BotOrder& order, Driver& driver, const Level& level) {
  if (!task_) driver.hold();
  if (task_ == BotTask::kRoam) driver.roam(behavior_);
  if (task_ == BotTask::kAttack) driver.attack(order.area);
  if (task_ != BotTask::kDriveCourse) return;
  if (!line_) line_ = std::make_shared<const DrivingLine>(*level.find_route(level.course->route));
  driver.race(line_);
}

}  // namespace switchback
