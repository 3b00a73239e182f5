#include "server/modes/script/script_watcher.h"

#include <chrono>
#include <utility>

#include "common/platform/log.h"

namespace switchback {

// In seconds of the game.
constexpr double kPollPeriod = 1;
constexpr double kSettlePeriod = 0.05;

std::shared_ptr<ScriptFiles> ScriptWatcher::poll(const ModeContext& context,
                                                 const ScriptFiles& files) {
  if (!polling_.valid()) {
    if (files.is_shipped() || context.world.tick() < next_poll_) return nullptr;
    const auto look = [manifest = files.manifest(), seen = seen_] {
      ScriptStamps changes = manifest.changes();
      if (changes.empty() || changes != seen) return Result{std::move(changes)};
      return Result{.next = manifest.next_version()};
    };
    constexpr std::launch kHere = std::launch::deferred;
    polling_ = std::async(context.settings.is_paced ? std::launch::async | kHere : kHere,
                          log::with_same_sink(look));
  }
  if (polling_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) return nullptr;
  Result result = polling_.get();
  seen_ = std::move(result.changes);
  next_poll_ = context.world.tick() + context.ticks(seen_.empty() ? kPollPeriod : kSettlePeriod);
  return result.next;
}

}  // namespace switchback
