#include "server/ops/options/server_settings.h"

#include <algorithm>
#include <filesystem>
#include <limits>

#include "common/content/load.h"
#include "common/core/error.h"

namespace switchback {
namespace {

constexpr int kMostPlayers = 4000;
constexpr int kMostOpponents = 1000;
constexpr int kMostInView = 512;
constexpr int kMostThreads = 256;

// With no host, it is loopback.
std::optional<Address> parse_http_address(const std::string& text) {
  constexpr std::uint64_t kLeast = 0;
  constexpr std::uint64_t kMost = 65535;
  if (text == "off") return std::nullopt;
  const std::size_t colon = text.find(':');
  if (colon != std::string::npos && colon > 0) return resolve_address(text);
  const std::string port = text.substr(colon == 0 ? 1 : 0);
  if (port.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError(fmt::format("expected ADDR:PORT, a port or off, not \"{}\"", text));
  }
  return Address{kLoopback, static_cast<std::uint16_t>(parse_number(port, kLeast, kMost))};
}

// A bare word that is no file is a misspelled name, for which the loader has a suggestion.
auto is_path_unless(const std::vector<std::string>& shipped) {
  return [shipped](const std::string& word, const std::string& folder) {
    std::error_code error;
    return std::ranges::count(shipped, word) == 0 &&
           (word.find_first_of("/.") != std::string::npos ||
            std::filesystem::exists(std::filesystem::path(folder) / word, error));
  };
}

void declare_game(SettingTable& table, ServerOptions& options) {
  MatchSettings& match = options.match;
  table.text("name", options.name, "TEXT", "What server lists call it");
  table
      .text("level", options.level, "NAME|FILE",
            "The level; the default for races is circuit, and for derbies scrapyard")
      .is_path = is_path_unless(shipped_levels());
  table
      .list("vehicle", options.vehicles, "NAME|FILE",
            "A vehicle to offer in place of the shipped ones, the first being the default. A file "
            "is reloaded when it changes")
      .is_path = is_path_unless(shipped_vehicles());
  table.choice("mode", match.mode, {"free", "race", "derby", "salvage"},
               "Free driving, or one race, derby or round of salvage after another");
  const auto difficulties = enum_names(Difficulty{});
  table.choice("difficulty", match.salvage.difficulty, {difficulties.begin(), difficulties.end()},
               "How soon the patrols of salvage grow bold");
  table.number("laps", match.race.laps, 1, 1000, "Of each race, in place of the level's");
  table.number("ai", match.ai, 0, kMostOpponents, "AI drivers, who cruise, race, fight or salvage");
  table.number("probe-angle", match.probe_angle_deg, 0, 45,
               "Degrees by which AI drivers' probes turn outward");
  table.boolean("ai-debug", match.ai_debug, "Let clients see the AI's paths, probes and posts");
  table.number("stray-distance", match.valet.stray_distance, 0, 30'000,
               "Meters from its player at which an empty vehicle drives over; 0 for never");
  Aids& forbidden = options.authority.forbidden_aids;
  table.boolean("forbid-steering-aid", forbidden.steering, "Give players full lock at any speed");
  table.boolean("forbid-abs", forbidden.abs, "Turn off players' anti-lock brakes");
  table.boolean("forbid-traction-control", forbidden.traction_control,
                "Turn off players' traction control");
  table.boolean("forbid-stability-control", forbidden.stability_control,
                "Turn off players' stability control");
  table.number("seed", options.authority.seed, 0, std::numeric_limits<std::uint64_t>::max(),
               "Seeds the server's random choices");
}

void declare_addresses(SettingTable& table, OptionsDraft& draft) {
  std::optional<Address>& http = draft.options.http;
  table.text("bind", draft.bind, "ADDR", "The address to listen on");
  table.number("port", draft.port, 0, 65535, "The UDP port; 0 lets the system pick");
  table.boolean("behind-proxy", draft.options.behind_proxy,
                "A private address may be many players: neither limit nor ban it");
  table.add({"http", Setting::Type::kNumber, "ADDR:PORT",
             "Serve health, metrics and the admin routes; a port alone is on loopback",
             [&http](const Setting::Words& words) { http = parse_http_address(words.front()); },
             [&http] { return Setting::Words{http ? to_string(*http) : "off"}; }});
}

void declare_load(SettingTable& table, AuthoritySettings& settings) {
  table.number("max-players", settings.max_players, 1, kMostPlayers, "Spectators included");
  table
      .number("max-per-address", settings.max_per_address, 1, kMostPlayers,
              "Unless given, loopback is exempt")
      .acts_when_given = true;
  table.number("grace", settings.grace_seconds, 0, 3600,
               "Seconds for which a lost player's vehicle is kept");
  table.number("tick-rate", settings.tick_rate, kMinTickRate, kMaxTickRate, "Ticks a second");
  table.number("snapshot-rate", settings.snapshot_rate, 1, kMaxTickRate,
               "Snapshots a second, to each client");
  table.number("client-kbits", settings.client_kbits, 16, 100'000,
               "The budget of kbit/s to each client");
  table.number("content-kbits", settings.content_kbits, 64, 10'000'000,
               "The kbit/s that all downloads share");
  table.number("view-distance", settings.interest.view_distance, 50, 30'000,
               "Meters within which a client is told of vehicles");
  table.number("max-in-view", settings.interest.max_in_view, 1, kMostInView,
               "Vehicles that a client is told of, its own included");
  table.number("threads", settings.threads, 1, kMostThreads,
               "That share the step and the snapshots");
}

void declare_secrets(SettingTable& table, OptionsDraft& draft) {
  ServerOptions& options = draft.options;
  table.path("state-dir", options.state_dir, "DIR",
             "Where the server keeps its key, bans, best laps and caches; by default "
             "~/.local/state/switchback");
  table.path("key-file", options.key_file, "FILE",
             "The server's key, in place of the stored one; made if it is absent");
  table.path("password-file", options.password_file, "FILE",
             "Its first line is what players must give");
  table.text("password", draft.password, "", "").is_secret = true;
  table.path("admin-token-file", options.admin_token_file, "FILE",
             "Its first line opens the admin routes, and lets a player tune vehicles");
  table.text("admin-token", draft.admin_token, "", "").is_secret = true;
}

void declare_run(SettingTable& table, ServerOptions& options) {
  table.number("seconds", options.seconds, 0, 1'000'000'000, "Stop after this much simulated time");
  table.boolean("fast", options.fast, "Run ticks as fast as they go");
  table.number("agones-idle", options.agones_idle, 0, 86'400,
               "Under Agones, stop once allocated and empty for these seconds; 0 for never");
  table.choice("log-format", options.log_format, {"text", "json"}, "Of the log's lines");
  table.choice("log-level", options.log_level, {"debug", "info", "warning", "error"},
               "The least that is logged");
  table.path("record", options.record, "FILE", "Record the run, with its content");
  table.path("report", options.report, "FILE.json", "Write a summary at the end");
  table.path("trace", options.trace, "FILE.csv", "Write every vehicle's position at every tick");
  table.path("ready-file", options.ready_file, "FILE",
             "Write the bound addresses and the public key, once the server listens");
}

}  // namespace

OptionsDraft::OptionsDraft() {
  options.level = shipped_levels().front();
  declare_game(table, options);
  declare_addresses(table, *this);
  declare_load(table, options.authority);
  declare_secrets(table, *this);
  declare_run(table, options);
}

}  // namespace switchback
