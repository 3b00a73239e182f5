#include "common/ai/navigation/planning_budget.h"

#include <algorithm>
#include <utility>

#include "common/platform/log.h"

namespace switchback {

bool PlanningBudget::begin_tick(Tick tick, int tick_rate) {
  if (tick_ == tick) return false;
  const Tick elapsed = std::max<Tick>(tick - tick_.value_or(tick), 1);
  const std::int64_t share = std::min(kEffortPerSecond / tick_rate, kMaxEffortOfTick);
  tick_ = tick;
  left_ = std::min(std::min<std::int64_t>(left_, 0) + elapsed * share, share);
  if (left_ > 0) settle();
  return true;
}

void PlanningBudget::spend(std::int64_t effort) {
  left_ -= effort;
  foreground_effort_ += effort;
}

void PlanningBudget::run(std::int64_t effort, std::function<void()> work,
                         std::function<void()> finish) {
  settle();
  if (effort <= left_) {
    spend(effort);
    work();
    return finish();
  }
  left_ -= effort;
  finish_ = std::move(finish);
  // It is deferred to `settle` if the system has no thread to give.
  job_ =
      std::async(std::launch::async | std::launch::deferred, log::with_same_sink(std::move(work)));
}

void PlanningBudget::settle() {
  if (!job_.valid()) return;
  job_.get();
  std::exchange(finish_, {})();
}

}  // namespace switchback
