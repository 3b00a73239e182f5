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
constexpr int kTurns = 40;  // of a second each, so that both meet the same noise

// In microseconds, over all but the slowest hundredth.
double trimmed_mean(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  seconds.resize(seconds.size() * 99 / 100);
  return 1e6 * std::accumulate(seconds.begin(), seconds.end(), 0.0) /
         static_cast<double>(seconds.size());
}

class TimedServer {
 public:
  explicit TimedServer(const MatchSettings& settings)
      : session_({std::make_shared<const Level>(
                      parse_level("format = 1\nterrain.size_m = [1000, 1000]", "plane.toml")),
                  {{"sedan", load_vehicle("sedan")}}}),
        match_(session_.authority, settings) {
    for (int i = 0; i < kPlayers; ++i)
      session_.connect("", {.light = true}).input = {.throttle = 0.15F, .steer = 1};
    session_.after_server_tick = [this] { match_.update(); };
    session_.run(5);
    if (session_.authority.player_counts().playing != kPlayers)
      throw std::runtime_error("players are missing");
    session_.server_stalled = true;  // so that its tick is run, and timed, below
  }

  void tick() {
    session_.tick();
    const double start = steady_seconds();
    session_.authority.tick(session_.now());
    const double middle = steady_seconds();
    match_.update();
    const double end = steady_seconds();
    match_seconds.push_back(end - middle);
    tick_seconds.push_back(end - start);
  }

  std::vector<double> match_seconds;
  std::vector<double> tick_seconds;

 private:
  Session session_;
  Match match_;
};

int run(int argc, char** argv) {
  CommandLine line("switchback-bench-script",
                   "Times an idle script beside free driving, and fails if it misses its target.");
  if (!line.parse(argc, argv)) return 0;
  const TemporaryDirectory folder;
  const ModeEntry idle = script_mode(folder.write("idle.lua", "function on_tick(tick) end"), {});
  TimedServer without({});
  TimedServer with({.mode = idle.name, .own_mode = &idle});
  for (int turn = 0; turn < kTurns; ++turn) {
    for (TimedServer* server : {&without, &with}) {
      for (int i = 0; i < kDefaultTickRate; ++i) server->tick();
    }
  }
  const double tick = trimmed_mean(without.tick_seconds);
  const double added = trimmed_mean(with.match_seconds) - trimmed_mean(without.match_seconds);
  fmt::print("a tick takes {:.0f} µs, and an idle script adds {:.2f} µs: {:.2f}% (under 1)\n", tick,
             added, 100 * added / tick);
  return added < 0.01 * tick ? 0 : 1;
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) {
  return switchback::run_program("switchback-bench-script",
                                 [&] { return switchback::run(argc, argv); });
}
