#include "client/bots/progress_file.h"

#include <algorithm>

#include "common/platform/clock.h"

namespace switchback {
namespace {

constexpr double kInterval = 1;  // s

}  // namespace

void ProgressFile::update(double now, std::span<Bot> bots, BotStatistics& statistics) {
  if (!due_) due_ = now + kInterval;
  if (now < *due_) return;
  due_ = now + kInterval;
  BotCounts bots_now{.time = wall_seconds()};
  for (Bot& bot : bots) {
    bot.update_statistics(now);
    bots_now.playing += bot.playing() ? 1 : 0;
    bots_now.rejoining += bot.rejoining() ? 1 : 0;
    bots_now.oldest_connection = std::max(bots_now.oldest_connection, bot.connection_age(now));
  }
  file_.write(statistics.to_progress_line(bots_now, before_));
  file_.publish();
  before_ = statistics.play;
  statistics.recent_errors = {};
}

}  // namespace switchback
