#include "server/tools/lab/go_to_run.h"

#include <stdexcept>

#include "common/platform/file_system.h"
#include "common/platform/log.h"

namespace switchback {

GoToRun::GoToRun(const Level& level, Vec2 goal, const DriverSettings& settings)
    : navigation_(level, user_cache_folder()),
      order_(navigation_, Driver(1, nullptr, settings), {.at = goal}) {}

Input GoToRun::drive(const World& world, VehicleId vehicle) {
  const GoToOrder::Status before = order_.status();
  const Input input = order_.drive(world, vehicle);
  if (order_.status() == GoToOrder::Status::kArrived && before != GoToOrder::Status::kArrived) {
    log::info("arrived at {:.3f} s", static_cast<double>(world.tick()) * world.tick_seconds());
  }
  return input;
}

void GoToRun::report_outcome(const World& world, VehicleId vehicle) const {
  const Vec2 goal = order_.destination().at;
  if (order_.status() == GoToOrder::Status::kFailed) {
    throw std::runtime_error(
        fmt::format("{},{} cannot be reached: {}", goal.x, goal.y, order_.failure_reason().text()));
  }
  if (order_.status() == GoToOrder::Status::kArrived) return;
  log::warning("the run ended {:.0f} m from the goal; give it more --seconds",
               length(world.find(vehicle)->body.position.xy() - goal));
}

}  // namespace switchback
