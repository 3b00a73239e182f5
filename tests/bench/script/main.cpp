// switchback-bench-script: what an idle script adds to a tick of a server with 64 players.
#include <fmt/core.h>

#include <numeric>

#include "common/content/load.h"
#include "common/platform/clock.h"
#include "common/program/command_line.h"
#include "server/modes/match.h"
#include "server/modes/script/script_mode.h"
#include "tests/support/process/files.h"
#include "tests/support/session/session.h"

namespace switchback {
namespace {

constexpr int kPlayers = 64;
constexpr int kTicks = 1200;

// In microseconds, as the mean over all ticks but the slowest hundredth.
struct TickCost {
  double match = 0;
  double authority = 0;
};

double trimmed_mean(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  seconds.resize(seconds.size() * 99 / 100);
  return 1e6 * std::accumulate(seconds.begin(), seconds.end(), 0.0) /
         static_cast<double>(seconds.size());
}

TickCost measure(const MatchSettings& settings) {
  const Level level = parse_level("format = 1\nterrain.size_m = [1000, 1000]", "plane.toml");
  Session session({std::make_shared<const Level>(level), {{"sedan", load_vehicle("sedan")}}});
  Match match(session.authority, settings);
  for (int i = 0; i < kPlayers; ++i)
    session.connect("", {.light = true}).input = {.throttle = 0.15F, .steer = 1};
  session.after_server_tick = [&] { match.update(); };
  session.run(5);
  std::vector<double> updates;
  std::vector<double> ticks;
  session.server_stalled = true;  // so that its tick is run, and timed, here
  for (int i = 0; i < kTicks; ++i) {
    session.tick();
    const double start = steady_seconds();
    session.authority.tick(session.now());
    const double middle = steady_seconds();
    match.update();
    updates.push_back(steady_seconds() - middle);
    ticks.push_back(middle - start);
  }
  if (session.authority.player_counts().playing != kPlayers)
    throw std::runtime_error("players are missing");
  return {trimmed_mean(updates), trimmed_mean(ticks)};
}

int run(int argc, char** argv) {
  CommandLine line("switchback-bench-script",
                   "Times an idle script beside free driving, and fails if it misses its target.");
  if (!line.parse(argc, argv)) return 0;
  const TemporaryDirectory folder;
  const ModeEntry idle = script_mode(folder.write("idle.lua", "function on_tick(tick) end"), {});
  const TickCost without = measure({});
  const TickCost with = measure({.mode = idle.name, .own_mode = &idle});
  const double percent = 100 * (with.match - without.match) / (without.authority + without.match);
  fmt::print("a tick takes {:.0f} µs, and an idle script adds {:.2f} µs: {:.2f}% (under 1)\n",
             without.authority + without.match, with.match - without.match, percent);
  return percent < 1 ? 0 : 1;
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) {
  return switchback::run_program("switchback-bench-script",
                                 [&] { return switchback::run(argc, argv); });
}
