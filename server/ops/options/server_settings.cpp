#include "server/ops/options/server_settings.h"

#include <limits>

#include "common/content/load.h"
#include "common/core/error.h"

namespace switchback {
namespace {

constexpr int kMaxPlayersSetting = 4000;
constexpr int kMaxAiDrivers = 1000;
constexpr int kMaxInViewSetting = 512;
constexpr int kMaxThreads = 256;

// With no host, it is loopback.
std::optional<Address> parse_http_address(const std::string& text) {
  if (text == "off") return std::nullopt;
  const std::size_t colon = text.find(':');
  if (colon != std::string::npos && colon > 0) return resolve_address(text);
  const std::string port = text.substr(colon == 0 ? 1 : 0);
  if (port.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError(fmt::format("expected ADDR:PORT, a port or off, not \"{}\"", text));
  }
  return Address{kLoopback, static_cast<std::uint16_t>(
                                parse_number(port, std::uint64_t{0}, std::uint64_t{65535}))};
}

CommandLine::Choices<std::string> choices_of(const std::vector<std::string_view>& words) {
  CommandLine::Choices<std::string> choices;
  for (const std::string_view word : words) choices.emplace_back(word, word);
  return choices;
}

void declare_mode_options(SettingTable& table, CommandLine& line, UnresolvedOptions& given) {
  for (const ModeEntry& mode : modes()) {
    for (const ModeOption& option : mode.options) {
      auto& value =
          given.mode_options.emplace_back(mode, option, std::string(option.default_choice));
      const std::string flag = "--" + std::string(option.name);
      const std::string help(option.help);
      table.add(option.choices.empty()
                    ? line.number(flag, value.number, option.min, option.max, help)
                    : line.choice(flag, value.choice, choices_of(option.choices), help));
    }
  }
}

void declare_game(SettingTable& table, CommandLine& line, UnresolvedOptions& given) {
  ServerOptions& options = given.options;
  MatchSettings& match = options.match;
  table.add(line.text("--name", options.name, "The server's name in status queries"));
  table.add(line.text("--level", options.level, "The level, in place of the mode's default")
                .value_name("NAME|FILE"));
  table.add(line.text("--vehicle", options.vehicles,
                      "A vehicle to offer in place of the shipped ones, the first being the "
                      "default. A file is reloaded when it changes")
                .value_name("NAME|FILE"));
  table["level"].shipped_names = shipped_levels();
  table["vehicle"].shipped_names = shipped_vehicles();
  table.add(line.text("--mode", match.mode,
                      "The game mode: a shipped one, a Lua script, or a folder with a mode.lua")
                .value_name("NAME|FILE"));
  for (const std::string_view name : mode_names()) table["mode"].shipped_names.emplace_back(name);
  table.add(line.text("--mode-setting", given.script_settings,
                      "A setting that the mode's script reads, as NAME=VALUE")
                .value_name("SETTING"));
  declare_mode_options(table, line, given);
  table.add(line.number("--ai", match.ai, 0, kMaxAiDrivers, "AI drivers, who play the mode"));
  table.add(line.number("--ai-skill", match.ai_skill, 0.5, 1,
                        "The share of their best pace, and of full throttle, that AI drivers use"));
  table.add(line.text("--ai-vehicle", match.ai_vehicles,
                      "An offered vehicle for AI drivers, who take those that are given in turn")
                .value_name("NAME"));
  table.add(line.number("--probe-angle", match.probe_angle_deg, 0, 45,
                        "Degrees by which AI drivers' probes turn outward"));
  table.add_boolean("--ai-debug", match.ai_debug,
                    "Let clients see the AI's paths, probes and posts");
  table.add(
      line.number("--stray-distance", match.recall.stray_distance, 0, 30'000,
                  "Meters from its player at which an empty vehicle drives over; 0 for never"));
  Aids& forbidden = options.authority.forbidden_aids;
  table.add_boolean("--forbid-steering-aid", forbidden.steering,
                    "Give players full lock at any speed");
  table.add_boolean("--forbid-abs", forbidden.abs, "Turn off players' anti-lock brakes");
  table.add_boolean("--forbid-traction-control", forbidden.traction_control,
                    "Turn off players' traction control");
  table.add_boolean("--forbid-stability-control", forbidden.stability_control,
                    "Turn off players' stability control");
  table.add_boolean("--forbid-pause", options.authority.forbids_pause,
                    "Do not let a sole player stop time or restart the game");
  table.add(line.number("--seed", options.authority.seed, 0,
                        std::numeric_limits<std::uint64_t>::max(),
                        "The seed of the server's random choices"));
}

void declare_addresses(SettingTable& table, CommandLine& line, UnresolvedOptions& given) {
  std::optional<Address>& http = given.options.http;
  table.add(line.text("--bind", given.bind, "The IPv4 address to listen on").value_name("ADDR"));
  table.add(line.number("--port", given.port, 0, 65535, "The UDP port; 0 lets the system pick"));
  table.add_boolean(
      "--port-mapping", given.options.port_mapping,
      "Have the router forward the UDP port, by NAT-PMP or UPnP, until the server stops");
  table.add_boolean("--behind-proxy", given.options.behind_proxy,
                    "A private address may be many players: neither limit nor ban it");
  table.add(
      line.add({"--http", Setting::Type::kNumber,
                [&http](const Setting::Words& words) { http = parse_http_address(words.back()); },
                [&http] { return Setting::Words{http ? to_string(*http) : "off"}; }},
               "Serve health, metrics and the admin routes; a port alone is on loopback")
          .value_name("ADDR:PORT"));
}

void declare_load(SettingTable& table, CommandLine& line, ServerOptions& options) {
  AuthoritySettings& settings = options.authority;
  table.add(line.number("--max-players", settings.max_players, 1, kMaxPlayersSetting,
                        "The most players, spectators included"));
  table.add(
      line.number("--max-per-address", settings.max_per_address, 1, kMaxPlayersSetting,
                  "The most players from one address; unless it is given, loopback is exempt"));
  table["max-per-address"].acts_when_set = true;
  table.add(line.number("--grace", settings.grace_seconds, 0, 3600,
                        "Seconds for which a lost player's vehicle is kept"));
  table.add(
      line.number("--tick-rate", settings.tick_rate, kMinTickRate, kMaxTickRate, "Ticks a second"));
  table.add(line.number("--snapshot-rate", settings.snapshot_rate, 1, kMaxTickRate,
                        "Snapshots a second, to each client"));
  table.add(line.number("--client-kbits", settings.client_kbits, 16, 100'000,
                        "The budget of kbit/s to each client"));
  table.add(line.number("--content-kbits", settings.content_kbits, 64, 10'000'000,
                        "The kbit/s that all downloads share"));
  table.add(line.number("--view-distance", settings.interest.view_distance, 50, 30'000,
                        "Meters within which a client is told of vehicles"));
  table.add(line.number("--max-in-view", settings.interest.max_in_view, 1, kMaxInViewSetting,
                        "The most vehicles that a client is told of, its own included"));
  table.add(line.number(
      "--threads", options.threads, 0, kMaxThreads,
      "Threads that share the step and the snapshots; 0 for as many as it needs, up to its cores"));
}

void declare_secrets(SettingTable& table, UnresolvedOptions& given) {
  ServerOptions& options = given.options;
  table.add_path("--state-dir", options.state_dir, "DIR",
                 "Where the server keeps its key, bans, best laps and caches; by default "
                 "~/.local/state/switchback");
  table.add_path("--key-file", options.key_file, "FILE",
                 "The server's key, in place of the stored one; made if it is absent");
  table.add_path("--password-file", options.password_file, "FILE",
                 "A file whose first line is the players' password");
  table.add_secret("--password", given.password);
  table.add_path("--admin-token-file", options.admin_token_file, "FILE",
                 "A file whose first line opens the admin routes, and lets a player tune vehicles");
  table.add_secret("--admin-token", given.admin_token);
}

void declare_process(SettingTable& table, CommandLine& line, ServerOptions& options) {
  using enum log::Level;
  table.add(
      line.number("--seconds", options.seconds, 0, 1e9, "Stop after this much simulated time"));
  table.add_boolean("--fast", options.fast, "Run ticks unpaced, which no client can follow");
  table.add(
      line.number("--agones-idle", options.agones_idle, 0, 86'400,
                  "Under Agones, stop once allocated and empty for these seconds; 0 for never"));
  table.add(line.choice("--log-format", options.log_format,
                        {{"text", log::Format::kText}, {"json", log::Format::kJson}},
                        "The format of the log's lines"));
  table.add(
      line.choice("--log-level", options.log_level,
                  {{"debug", kDebug}, {"info", kInfo}, {"warning", kWarning}, {"error", kError}},
                  "The lowest level that is logged"));
  table.add_path("--record", options.record, "FILE", "Record the run, with its content");
  table.add_path("--report", options.report, "FILE.json", "Write a summary at the end");
  table.add_path("--trace", options.trace, "FILE.csv",
                 "Write every vehicle's position at every tick");
  table.add_path("--ready-file", options.ready_file, "FILE",
                 "Write the bound addresses and the public key as TOML, once the server listens");
  table.add_path("--port-mapping-file", options.port_mapping_file, "FILE",
                 "Write the state of the port mapping as TOML, whenever it changes");
}

}  // namespace

UnresolvedOptions::UnresolvedOptions() {
  options.level = shipped_levels().front();
  options.match.mode = modes().front().name;
  declare_game(table, table.line, *this);
  declare_addresses(table, table.line, *this);
  declare_load(table, table.line, options);
  declare_secrets(table, *this);
  declare_process(table, table.line, options);
}

}  // namespace switchback
