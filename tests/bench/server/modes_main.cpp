// bench-server-modes: the longest tick of the whole server in each mode, on each shipped level that
// suits it. It prints a line of JSON for each.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <thread>

#include "client/replica/replica.h"
#include "common/ai/driver.h"
#include "common/content/load.h"
#include "common/core/error.h"
#include "common/net/secure_transport.h"
#include "common/net/udp_transport.h"
#include "common/platform/clock.h"
#include "common/platform/log.h"
#include "common/program/command_line.h"
#include "server/ops/dedicated_server.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

constexpr std::size_t kOpponents = 8;
constexpr double kCallInterval = 15;  // s

struct ModeTrial {
  std::string mode;
  std::string level;
  double seconds = 120;
  bool paced = false;
};

struct WorstTick {
  double cpu_seconds = 0;
  Tick tick = 0;             // of that
  double clock_seconds = 0;  // perhaps of another
};

struct LoopbackPlayer {
  LoopbackPlayer(const Address& server, const ReplicaSettings& settings)
      : transport(secure_client(connect_udp({.server = server}))), replica(*transport, settings) {}

  void run(double now, const Input& input) {
    while (replica.advance(now, input)) continue;
  }

  std::unique_ptr<Transport> transport;
  Replica replica;
};

// With no cache, and with every file that a tick can write to.
ServerOptions options_for(const ModeTrial& trial, const TemporaryDirectory& folder) {
  const std::size_t opponents =
      std::min(kOpponents, find_mode(trial.mode).max_ai.value_or(kOpponents));
  std::vector<std::string> flags{"--bind=127.0.0.1",
                                 "--port=0",
                                 "--mode=" + trial.mode,
                                 "--level=" + trial.level,
                                 fmt::format("--ai={}", opponents),
                                 "--state-dir=" + folder.path(),
                                 "--record=" + folder.path("run.sbrec"),
                                 "--trace=" + folder.path("run.csv")};
  if (trial.mode == "race") flags.emplace_back("--laps=1");
  if (!trial.paced) flags.emplace_back("--fast");
  std::vector<const char*> words{"switchback-server"};
  for (const std::string& flag : flags) words.push_back(flag.c_str());
  return parse_server_options(static_cast<int>(words.size()), words.data(), {}).value();
}

bool has_script_failed(const Match& match) {
  const auto errors = match.report().events.find("script_error");
  return errors != match.report().events.end() && errors->second > 0;
}

// One player drives about. Another flies from place to place and calls for its vehicle, which has
// to plan its way there. Two thirds of the way through, the mode ends and starts again.
std::optional<WorstTick> play(DedicatedServer& server, const ModeTrial& trial) {
  const World& world = server.authority().world();
  Match& match = server.level().match();
  LoopbackPlayer driving(server.socket().address(), {});
  LoopbackPlayer calling(server.socket().address(), {.light = true});
  Driver driver(1, match.ai_drivers().atlas());
  driver.roam(RoamBehavior::kCruise);
  Random random(1);
  const Vec2 size = world.level().terrain.size();
  const Tick ticks = std::llround(trial.seconds * world.tick_rate());
  const Tick call_interval = std::llround(kCallInterval * world.tick_rate());
  const double start = steady_seconds();
  WorstTick worst;
  for (Tick tick = 1; tick <= ticks; ++tick) {
    const double now = start + static_cast<double>(tick) * world.tick_seconds();
    const VehicleId own = driving.replica.own_vehicle();
    driving.run(now, world.find(own) != nullptr ? driver.drive(world, own) : Input{});
    if (tick == call_interval / 5) calling.replica.leave_seat();
    if (tick % call_interval == call_interval / 4) {
      const Vec2 at{size.x * random.between(-0.45, 0.45), size.y * random.between(-0.45, 0.45)};
      calling.replica.move_camera({at.x, at.y, world.ground_height(at).value_or(0) + 2});
    }
    if (tick % call_interval == 0) calling.replica.call_vehicle();
    calling.run(now, {});
    // A download may lose datagrams, which ENet sends again by the real clock.
    if (trial.paced || server.authority().player_counts().playing < 2)
      std::this_thread::sleep_for(std::chrono::duration<double>(now - steady_seconds()));

    const double clock_before = steady_seconds();
    const double cpu_before = thread_cpu_seconds();
    if (tick == 2 * ticks / 3) match.change_mode(trial.mode);
    server.tick(now, false);
    const double cpu = thread_cpu_seconds() - cpu_before;
    if (has_script_failed(match)) return std::nullopt;
    if (cpu > worst.cpu_seconds) worst = {cpu, tick, worst.clock_seconds};
    worst.clock_seconds = std::max(worst.clock_seconds, steady_seconds() - clock_before);
  }
  if (server.authority().player_counts().playing != 2)
    throw std::runtime_error("players are missing: " + driving.replica.end_reason() +
                             calling.replica.end_reason());
  return worst;
}

// Nothing if the level does not suit the mode.
std::optional<WorstTick> run_trial(const ModeTrial& trial) {
  const TemporaryDirectory folder;
  const ServerOptions options = options_for(trial, folder);
  DedicatedServer server(options);
  try {
    server.begin(server.load({trial.level, trial.mode}));
  } catch (const InputError&) {
    return std::nullopt;
  }
  const std::optional<WorstTick> worst = play(server, trial);
  server.end();
  return worst;
}

int run(int argc, char** argv) {
  ModeTrial trial;
  std::optional<std::string> only_mode;
  std::optional<std::string> only_level;
  CommandLine line("bench-server-modes", "Finds the longest tick of each mode on each level.");
  line.text("--mode", only_mode, "Only this mode");
  line.text("--level", only_level, "Only this level");
  line.number("--seconds", trial.seconds, 1, 3600, "Of each game");
  line.flag("--paced", trial.paced, "Run in real time, and time ticks by the clock too");
  if (!line.parse(argc, argv)) return 0;
  const log::Sink ignore = [](log::Level /*level*/, std::string_view /*line*/) {};
  const log::Redirect quiet(&ignore);
  for (const ModeEntry& mode : modes()) {
    for (const std::string& level : shipped_levels()) {
      trial.mode = mode.name;
      trial.level = level;
      if (only_mode.value_or(mode.name) != mode.name || only_level.value_or(level) != level)
        continue;
      const std::optional<WorstTick> worst = run_trial(trial);
      if (!worst && level == mode.level)
        throw std::runtime_error(mode.name + " fails on its own level");
      if (!worst) continue;
      fmt::print(
          R"({{"mode": "{}", "level": "{}", "tick": {}, "cpu_ms": {:.2f}{}}})"
          "\n",
          mode.name, level, worst->tick, 1000 * worst->cpu_seconds,
          trial.paced ? fmt::format(R"(, "clock_ms": {:.2f})", 1000 * worst->clock_seconds) : "");
      std::fflush(stdout);
    }
  }
  return 0;
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) {
  return switchback::run_program("bench-server-modes", [&] { return switchback::run(argc, argv); });
}
