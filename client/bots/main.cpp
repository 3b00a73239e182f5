// switchback-bots: many clients in one process.
#include <algorithm>
#include <chrono>
#include <functional>
#include <limits>
#include <thread>
#include <vector>

#include "client/bots/bot.h"
#include "client/bots/light_bot_runner.h"
#include "client/bots/server_connection.h"
#include "common/net/udp_transport.h"
#include "common/platform/clock.h"
#include "common/platform/log.h"
#include "common/platform/process.h"
#include "common/platform/stop_signal.h"
#include "common/platform/task_scheduler.h"
#include "common/program/command_line.h"
#include "common/program/output_check.h"
#include "common/program/row_file.h"

namespace switchback {
namespace {

// In seconds.
constexpr double kRoundInterval = 0.004;
constexpr double kJoinSpacing = 0.005;
constexpr double kProgressInterval = 1;

// `--progress`: a line of JSON each second.
class ProgressFile {
 public:
  // It is read as it grows, so an earlier file is kept, under a numbered name.
  explicit ProgressFile(const std::string& path) : file_(path, EarlierFile::kKeep) {}

  // Writes a line when one is due, and then clears the statistics' recent errors.
  void update(double now, std::span<Bot> bots, BotStatistics& statistics) {
    if (!due_) due_ = now + kProgressInterval;
    if (now < *due_) return;
    due_ = now + kProgressInterval;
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
  void finish() { file_.finish(); }

 private:
  RowFile file_;
  std::optional<double> due_;
  PlayTotals before_;
};

void run_until(std::vector<Bot>& bots, const TaskScheduler& workers,
               const std::function<bool(double)>& done) {
  while (!std::ranges::all_of(bots, &Bot::gone)) {
    const double start = steady_seconds();
    if (done(start)) return;
    workers.for_each(bots.size(),
                     [&](std::size_t i, int /*thread*/) { bots[i].play(steady_seconds()); });
    for (Bot& bot : bots) bot.manage_connection(steady_seconds());
    const double rest = start + kRoundInterval - steady_seconds();
    std::this_thread::sleep_for(std::chrono::duration<double>(rest));
  }
}

void drive(const BotOptions& options, BotStatistics& statistics,
           std::optional<ProgressFile>& progress) {
  const std::vector<std::string> vehicles = options.replica.vehicle == "mixed"
                                                ? find_seated_offers(options)
                                                : std::vector{options.replica.vehicle};
  if (vehicles.empty()) {
    statistics.failed = options.count;
    return;
  }
  if (options.light) return run_light_bots(options, vehicles, statistics);
  const double start = steady_seconds();
  const TaskScheduler workers(options.threads);
  std::vector<Bot> bots;
  bots.reserve(static_cast<std::size_t>(options.count));
  for (int i = 0; i < options.count; ++i) {
    bots.emplace_back(i + 1, profile_of(bots.size(), vehicles, options), options, statistics,
                      start + kJoinSpacing * i);
  }
  const auto drive_until = [&](const auto& done) {
    run_until(bots, workers, [&](double now) {
      if (progress) progress->update(now, bots, statistics);
      return stop_requested() || done(now);
    });
  };
  drive_until([&](double) { return std::ranges::all_of(bots, &Bot::has_outcome); });
  log::info("{} of {} bots have joined {}", statistics.connected, options.count,
            to_string(options.server));

  const double end = start + options.seconds.value_or(std::numeric_limits<double>::infinity());
  drive_until([&](double now) { return now >= end; });

  const double leaving = steady_seconds();
  for (Bot& bot : bots) bot.stop(leaving);
  run_until(bots, workers, [](double) { return false; });
}

int run(const BotOptions& options) {
  catch_stop_signals();
  raise_open_file_limit();  // each bot has a socket, and an emulated link another
  check_outputs({{"--report", options.report, "a report of bots", kReportSignature},
                 {"--trace", options.trace, "a trace of bots", kBotTraceHeader},
                 {"--progress", options.progress, "the progress of bots", kProgressSignature}});
  BotStatistics statistics;
  if (options.trace)
    statistics.trace.emplace(*options.trace, EarlierFile::kReplace, kBotTraceHeader);
  std::optional<ProgressFile> progress(options.progress);
  drive(options, statistics, progress);
  log::info("{} connected, {} failed, {} dropped{}", statistics.connected, statistics.failed,
            statistics.dropped,
            options.light ? ""
                          : fmt::format("; own error {:.3f} m at p99",
                                        statistics.errors.own.percentile(0.99)));
  // Bots that never joined have no result to put in place of an earlier one.
  const EarlierFile earlier = statistics.connected > 0 ? EarlierFile::kReplace : EarlierFile::kKeep;
  if (options.report) write_file(*options.report, statistics.to_json(), earlier);
  if (statistics.trace && statistics.connected > 0) statistics.trace->finish();
  if (progress) progress->finish();
  // With --rejoin, a bot that was dropped and is not back has failed.
  return statistics.failed > 0 || (statistics.dropped > 0 && !options.rejoin) ? 1 : 0;
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) {
  return switchback::run_program("switchback-bots", [&] {
    const auto options = switchback::parse_bot_options(argc, argv);
    return options ? switchback::run(*options) : 0;
  });
}
