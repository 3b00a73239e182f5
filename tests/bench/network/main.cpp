// switchback-bench-network: how far what bots show is from the truth, on emulated links.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "common/platform/output_file.h"
#include "common/program/command_line.h"
#include "common/program/output_check.h"
#include "tests/bench/network/output.h"

namespace switchback {
namespace {

struct Options {
  std::vector<Case> cases{Case::kSwerve,      Case::kRam,      Case::kPileUp,
                          Case::kCruise,      Case::kTraffic,  Case::kFootball,
                          Case::kPlaneSwerve, Case::kPlaneRam, Case::kPlaneRamLossy};
  std::vector<CorrectionMode> modes{CorrectionMode::kReplay, CorrectionMode::kDirect};
  std::optional<int> rtt_ms;
  double seconds = 60;
  std::uint64_t seed = 1;
  std::optional<std::string> json;
  std::optional<std::string> plot;
};

std::vector<Link> links_for(Case what, const Options& options) {
  const Link target = target_link(what);
  if (options.rtt_ms) return {{*options.rtt_ms, target.loss_percent}};
  if (is_on_plane(what)) return {target};
  return {{50, target.loss_percent}, target, {300, target.loss_percent}};
}

std::vector<Trial> trials_for(const Options& options) {
  std::vector<Trial> trials;
  for (const Case what : options.cases) {
    // Traffic costs the most to run, and its figures settle the soonest. Football's are set by a
    // few hits.
    const double seconds = options.seconds * (what == Case::kTraffic    ? 0.25
                                              : what == Case::kFootball ? 4
                                                                        : 1);
    for (const Link& link : links_for(what, options)) {
      for (const CorrectionMode mode : options.modes) {
        trials.push_back({what, mode, link, seconds, options.seed});
      }
    }
  }
  return trials;
}

// Time is virtual, so the results do not depend on the threads or the machine.
std::vector<Result> run_all(const std::vector<Trial>& trials) {
  std::vector<Result> results(trials.size());
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < trials.size(); i = next++) results[i] = run_trial(trials[i]);
    });
  }
  for (std::future<void>& worker : workers) worker.get();
  return results;
}

int run(int argc, char** argv) {
  Options options;
  CommandLine line("switchback-bench-network",
                   "Measures replication in virtual time, and fails if it misses a target.");
  line.choice("--case", options.cases,
              {{"all", options.cases},
               {"swerve", {Case::kSwerve}},
               {"ram", {Case::kRam}},
               {"derby", {Case::kPileUp}},
               {"cruise", {Case::kCruise}},
               {"traffic", {Case::kTraffic}},
               {"football", {Case::kFootball}},
               {"plane-swerve", {Case::kPlaneSwerve}},
               {"plane-ram", {Case::kPlaneRam}},
               {"plane-lossy", {Case::kPlaneRamLossy}}},
              "What the bots do");
  line.choice("--correction", options.modes,
              {{"both", options.modes},
               {"replay", {CorrectionMode::kReplay}},
               {"direct", {CorrectionMode::kDirect}}},
              "The correction mode");
  line.number("--rtt", options.rtt_ms, 40, 1000, "One round trip in ms, not each case's own");
  line.number("--seconds", options.seconds, 20, 3600, "Simulated time for each run");
  line.number("--seed", options.seed, 0, 1'000'000, "Seeds the links and the bots");
  line.text("--json", options.json, "Write the results").value_name("FILE");
  line.text("--plot", options.plot, "Plot the errors").value_name("FILE.svg");
  if (!line.parse(argc, argv)) return 0;
  check_outputs(
      {{"--json", options.json, "JSON", "{"}, {"--plot", options.plot, "an SVG picture", "<"}});

  const std::vector<Result> results = run_all(trials_for(options));
  const std::vector<TargetCheck> checks = check_targets(results);
  fmt::print("{}", to_table(results, checks));
  if (options.json) write_file(*options.json, to_json(results, checks));
  if (options.plot) write_file(*options.plot, to_svg(results));
  return std::ranges::all_of(checks, &TargetCheck::met) ? 0 : 1;
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) {
  return switchback::run_program("switchback-bench-network",
                                 [&] { return switchback::run(argc, argv); });
}
