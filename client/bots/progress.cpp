#include "client/bots/progress.h"

#include <algorithm>
#include <chrono>

namespace switchback {
namespace {

constexpr double kInterval = 1;  // s

double unix_seconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace

void Progress::note(double now, std::span<Bot> bots, Tally& tally) {
  if (!due_) due_ = now + kInterval;
  if (now < *due_) return;
  due_ = now + kInterval;
  Census census{.time = unix_seconds()};
  for (Bot& bot : bots) {
    bot.account(now);
    census.playing += bot.playing() ? 1 : 0;
    census.rejoining += bot.rejoining() ? 1 : 0;
    census.oldest_connection = std::max(census.oldest_connection, bot.connection_age(now));
  }
  file_.write(tally.to_progress_line(census, before_));
  file_.publish();
  before_ = tally.play;
  tally.recent_errors = {};
}

}  // namespace switchback
