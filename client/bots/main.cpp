// switchback-bots: many clients in one process.
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <limits>
#include <thread>
#include <vector>

#include "client/bots/bot.h"
#include "client/bots/joining.h"
#include "client/bots/progress.h"
#include "client/bots/swarm.h"
#include "common/core/command_line.h"
#include "common/core/log.h"
#include "common/core/output_check.h"
#include "common/core/stop_signal.h"
#include "common/core/workers.h"
#include "common/net/udp_transport.h"

namespace switchback {
namespace {

// In seconds.
constexpr double kRoundInterval = 0.004;
constexpr double kJoinSpacing = 0.005;

// Each bot has a socket, and an emulated link another.
void allow_many_sockets() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void run_until(std::vector<Bot>& bots, const Workers& workers,
               const std::function<bool(double)>& done) {
  while (!std::ranges::all_of(bots, &Bot::gone)) {
    const double start = steady_seconds();
    if (done(start)) return;
    workers.for_each(bots.size(),
                     [&](std::size_t i, int /*thread*/) { bots[i].play(steady_seconds()); });
    for (Bot& bot : bots) bot.tend(steady_seconds());
    const double rest = start + kRoundInterval - steady_seconds();
    std::this_thread::sleep_for(std::chrono::duration<double>(rest));
  }
}

void drive(const BotOptions& options, Tally& tally, std::optional<Progress>& progress) {
  const std::vector<std::string> vehicles = options.replica.vehicle == "mixed"
                                                ? find_seated_offers(options)
                                                : std::vector{options.replica.vehicle};
  if (vehicles.empty()) {
    tally.failed = options.count;
    return;
  }
  if (options.light) return drive_swarm(options, vehicles, tally);
  const double start = steady_seconds();
  const Workers workers(options.threads);
  std::vector<Bot> bots;
  bots.reserve(static_cast<std::size_t>(options.count));
  for (int i = 0; i < options.count; ++i) {
    bots.emplace_back(i + 1, role_of(bots.size(), vehicles, options), options, tally,
                      start + kJoinSpacing * i);
  }
  const auto drive_until = [&](const auto& done) {
    run_until(bots, workers, [&](double now) {
      if (progress) progress->note(now, bots, tally);
      return stop_requested() || done(now);
    });
  };
  drive_until([&](double) { return std::ranges::all_of(bots, &Bot::settled); });
  log::info("{} of {} bots have joined {}", tally.connected, options.count,
            to_string(options.server));

  const double end = start + options.seconds.value_or(std::numeric_limits<double>::infinity());
  drive_until([&](double now) { return now >= end; });

  const double leaving = steady_seconds();
  for (Bot& bot : bots) bot.retire(leaving);
  run_until(bots, workers, [](double) { return false; });
}

int run(const BotOptions& options) {
  catch_stop_signals();
  allow_many_sockets();
  check_outputs({{"--report", options.report, "a report of bots", kReportSignature},
                 {"--trace", options.trace, "a trace of bots", kBotTraceHeader},
                 {"--progress", options.progress, "the progress of bots", kProgressSignature}});
  Tally tally;
  if (options.trace) tally.start_trace(*options.trace);
  std::optional<Progress> progress(options.progress);
  drive(options, tally, progress);
  log::info("{} connected, {} failed, {} dropped{}", tally.connected, tally.failed, tally.dropped,
            options.light
                ? ""
                : fmt::format("; own error {:.3f} m at p99", tally.errors.own.percentile(0.99)));
  // Bots that never joined have no result to put in place of an earlier one.
  const EarlierFile earlier = tally.connected > 0 ? EarlierFile::kReplace : EarlierFile::kKeep;
  if (options.report) write_file(*options.report, tally.to_json(), earlier);
  if (tally.trace && tally.connected > 0) tally.trace->finish();
  if (progress) progress->finish();
  // With --rejoin, a bot that was dropped and is not back has failed.
  return tally.failed > 0 || (tally.dropped > 0 && !options.rejoin) ? 1 : 0;
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) {
  return switchback::run_program("switchback-bots", [&] {
    const auto options = switchback::parse_bot_options(argc, argv);
    return options ? switchback::run(*options) : 0;
  });
}
