#include "server/ops/options.h"

#include <fmt/core.h>

#include <limits>

#include "common/content/load.h"
#include "common/core/command_line.h"
#include "common/core/error.h"
#include "common/core/log.h"
#include "common/net/identity.h"
#include "common/net/query/status.h"
#include "server/ops/credentials.h"

namespace switchback {
namespace {

constexpr std::size_t kMostPlayers = 4000;
constexpr std::size_t kMostOpponents = 1000;
constexpr std::size_t kMostInView = 512;
constexpr int kMostThreads = 256;
constexpr const char* kRaceLevel = "circuit";

void check_name(const std::string& name) {
  if (name.empty() || name.size() > kMaxStatusText) {
    throw InputError(fmt::format("--name: a name has 1 to {} bytes, and this has {}",
                                 kMaxStatusText, name.size()));
  }
  if (printable(name) != name) {
    throw InputError("--name: a name is UTF-8 without control characters");
  }
}

// With no host, it is loopback.
Address parse_http_address(const std::string& text) {
  constexpr std::int64_t kLeast = 0;
  constexpr std::int64_t kMost = 65535;
  const std::size_t colon = text.find(':');
  if (colon != std::string::npos && colon > 0) return resolve_address(text);
  const std::string port = text.substr(colon == 0 ? 1 : 0);
  return {kLoopback, static_cast<std::uint16_t>(parse_number(port, kLeast, kMost))};
}

}  // namespace

std::optional<ServerOptions> parse_server_options(int argc, const char* const* argv) {
  ServerOptions options{.level = shipped_levels().front()};
  AuthoritySettings& settings = options.authority;
  std::string bind = "0.0.0.0";
  std::uint16_t port = kDefaultPort;
  std::optional<std::string> token_file;

  CommandLine line("switchback-server", "Runs a level and its vehicles for clients to drive.");
  line.text("--bind", bind, "The address to listen on").value_name("ADDR");
  line.number("--port", port, 0, 65535, "The UDP port; 0 lets the system pick");
  line.custom(
          "--http", [&](const std::string& text) { options.http = parse_http_address(text); },
          "Serve health, metrics and the admin routes; a port alone is on loopback")
      .value_name("ADDR:PORT");
  line.flag("--check-health", options.check_health, "Ask the server at --http, and exit");
  line.text("--name", options.name, "What server lists call it");
  const auto level =
      line.text("--level", options.level, "The level; for races the default is circuit")
          .value_name("NAME|FILE");
  line.text("--vehicle", options.vehicles,
            "A vehicle to offer in place of the shipped ones, the first being the default. A file "
            "is reloaded when it changes")
      .value_name("NAME|FILE");
  line.choice("--mode", options.match.mode, {{"free", ModeName::kFree}, {"race", ModeName::kRace}},
              "Free driving, or one race after another");
  line.number("--ai", options.match.ai, 0, kMostOpponents, "AI drivers, who cruise or race");
  line.number("--probe-angle", options.match.probe_angle_deg, 0, 45,
              "Degrees by which AI drivers' probes turn outward");
  line.number("--laps", options.match.race.laps, 1, 1000, "Of each race, in place of the level's");
  line.number("--max-players", settings.max_players, 1, kMostPlayers, "Spectators included");
  const auto per_address = line.number("--max-per-address", settings.max_per_address, 1,
                                       kMostPlayers, "Unless given, loopback is exempt");
  line.number("--tick-rate", settings.tick_rate, kMinTickRate, kMaxTickRate, "Ticks a second");
  line.number("--snapshot-rate", settings.snapshot_rate, 1, kMaxTickRate,
              "Snapshots a second, to each client");
  line.number("--client-kbits", settings.client_kbits, 16, 100'000,
              "The budget of kbit/s to each client");
  line.number("--content-kbits", settings.content_kbits, 64, 10'000'000,
              "The kbit/s that all downloads share");
  line.number("--view-distance", settings.interest.view_distance, 50, 30'000,
              "Meters within which a client is told of vehicles");
  line.number("--max-in-view", settings.interest.max_in_view, 1, kMostInView,
              "Vehicles that a client is told of, its own included");
  line.number("--stray-distance", options.match.valet.stray_distance, 0, 30'000,
              "Meters from its player at which an empty vehicle drives over; 0 for never");
  line.number("--grace", settings.grace_seconds, 0, 3600,
              "Seconds for which a lost player's vehicle is kept");
  line.number("--seconds", options.seconds, 0, 1e9, "Stop after this much simulated time");
  line.number("--threads", settings.threads, 1, kMostThreads,
              "That share the step and the snapshots");
  line.flag("--fast", options.fast, "Run ticks as fast as they go");
  line.number("--seed", settings.seed, 0, std::numeric_limits<std::uint64_t>::max(),
              "Seeds the server's random choices");
  line.text("--state-dir", options.state_dir,
            "Where the server keeps its key and its caches; by default ~/.local/state/switchback")
      .value_name("DIR");
  line.text("--password-file", options.password_file, "Its first line is what players must give")
      .value_name("FILE");
  line.text("--admin-token-file", token_file, "Its first line lets a player tune vehicles")
      .value_name("FILE");
  line.flag("--ai-debug", options.match.ai_debug, "Let clients see the AI's paths and probes");
  line.text("--record", options.record, "Record the run, with its content").value_name("FILE");
  line.text("--report", options.report, "Write a summary at the end").value_name("FILE.json");
  line.text("--trace", options.trace, "Write every vehicle's position at every tick")
      .value_name("FILE.csv");
  if (!line.parse(argc, argv)) return std::nullopt;

  check_name(options.name);
  if (settings.snapshot_rate > settings.tick_rate) {
    throw InputError(fmt::format("--snapshot-rate: {} is more than the tick rate, {}",
                                 settings.snapshot_rate, settings.tick_rate));
  }
  const bool races = options.match.mode == ModeName::kRace;
  if (options.match.race.laps && !races) throw InputError("--laps needs --mode race");
  if (races && !level.given()) options.level = kRaceLevel;
  if (token_file) settings.admin_token = load_admin_token(*token_file);
  options.match.seed = settings.seed;
  options.match.valet.cache_folder = options.state_dir ? options.state_dir : user_state_folder();
  settings.limit_loopback = per_address.given();
  options.bind = resolve_address(bind, port);
  return options;
}

}  // namespace switchback
