#include "client/desktop/settings/options.h"

#include <map>
#include <sstream>

#include "common/core/error.h"
#include "common/net/encryption/identity.h"
#include "common/program/command_line.h"
#include "common/program/output_check.h"

namespace switchback::desktop {
namespace {

Size parse_size(std::string_view text) {
  const std::size_t times = text.find('x');
  if (times == std::string_view::npos) throw InputError("must be WIDTHxHEIGHT, such as 1280x720");
  const auto side = [](std::string_view digits, std::int64_t min) {
    return static_cast<int>(parse_number(digits, min, std::int64_t{8192}));
  };
  return {side(text.substr(0, times), 320), side(text.substr(times + 1), 180)};
}

std::set<Panel> parse_panels(const std::string& names) {
  const std::map<std::string, Panel> known{{"help", Panel::kHelp},
                                           {"network", Panel::kNetwork},
                                           {"physics", Panel::kPhysics},
                                           {"tuning", Panel::kTuning}};
  std::set<Panel> panels;
  std::istringstream list(names);
  for (std::string name; std::getline(list, name, ',');) {
    if (!known.contains(name))
      throw InputError("must list some of help, network, physics and tuning, with commas between");
    panels.insert(known.at(name));
  }
  return panels;
}

CommandLine::Reader key_reader(std::optional<PublicKey>& key) {
  return [&key](const std::string& hex) {
    key = parse_key(hex);
    if (!key) throw InputError("must be 64 hexadecimal digits");
  };
}

// Returns what to call after parsing, to note which of these flags were given.
auto add_saved_options(CommandLine& line, ClientOptions& options) {
  ReplicaSettings& replica = options.replica;
  const auto name = line.text("--name", replica.name, "The name that others see");
  const auto vehicle = line.text("--vehicle", replica.vehicle,
                                 "The vehicle to drive, of those that the server offers")
                           .value_name("NAME");
  line.flag("--spectate", replica.spectate, "Watch without a vehicle").excludes(vehicle);
  const auto language =
      line.choice("--language", options.language,
                  {{"en", Language::kEnglish}, {"zh-Hant", Language::kTraditionalChinese}},
                  "The language of all text in the window");
  const auto quality =
      line.choice("--quality", options.quality,
                  {{"auto", Quality::kAuto}, {"low", Quality::kLow}, {"high", Quality::kHigh}},
                  "The picture's quality; auto is low on software OpenGL");
  const auto volume =
      line.number("--volume", options.volume, 0, 1, "The sound's volume; 0 opens no audio device");
  const auto read_telemetry = [&](const std::string& address) {
    if (!address.empty()) parse_telemetry_address(address);
    options.preferences.telemetry = address;
  };
  const auto telemetry = line.custom("--telemetry", read_telemetry,
                                     "Send telemetry there over UDP, in Forza's Dash layout")
                             .value_name("IP:PORT");
  return [=, &options] {
    options.overrides = {.name = name.given(),
                         .vehicle = vehicle.given() || options.replica.spectate,
                         .language = language.given(),
                         .quality = quality.given(),
                         .volume = volume.given(),
                         .telemetry = telemetry.given()};
  };
}

void add_session_options(CommandLine& line, ClientOptions& options) {
  ReplicaSettings& replica = options.replica;
  line.custom(
          "--link",
          [&](const std::string& spec) { options.connection.link = parse_link_spec(spec); },
          "Emulate a network, such as rtt=150,jitter=20,loss=5")
      .value_name("SPEC");
  line.choice("--correction", replica.correction.mode,
              {{"replay", CorrectionMode::kReplay}, {"direct", CorrectionMode::kDirect}},
              "How the server's states are brought to the present");
  line.flag("--draw-corrections", replica.correction.draw_only,
            "Draw the server's states as ghosts in place of applying them");
}

// A key or a token is for one server, and not for whichever the menu joins.
void add_security_options(CommandLine& line, ClientOptions& options,
                          const CommandLine::Option& connect) {
  const auto password =
      line.text("--password", options.password,
                "The server's password; --password-file keeps it out of your shell's history");
  line.custom(
          "--password-file",
          [&](const std::string& file) { options.password = load_password(file); },
          "Read the password from this file's first line")
      .value_name("FILE")
      .excludes(password);
  line.custom(
          "--admin-token-file",
          [&](const std::string& file) { options.admin_token = load_password(file); },
          "Read the server's admin token, for tuning, from this file's first line")
      .value_name("FILE")
      .needs(connect);
  const auto accepted = line.custom("--accept-server-key", key_reader(options.accepted_key),
                                    "Trust this server key in place of the one on file")
                            .value_name("HEX")
                            .needs(connect);
  line.custom("--server-key", key_reader(options.expected_key),
              "Trust only this server key, and do not put it on file")
      .value_name("HEX")
      .needs(connect)
      .excludes(accepted);
}

void add_window_options(CommandLine& line, ClientOptions& options) {
  line.choice("--camera", options.camera,
              {{"chase", CameraKind::kChase},
               {"hood", CameraKind::kHood},
               {"orbit", CameraKind::kOrbit},
               {"trackside", CameraKind::kTrackside}},
              "The camera to start with");
  line.custom(
          "--show", [&](const std::string& names) { options.panels = parse_panels(names); },
          "Start with these panels open: help, network, physics, tuning")
      .value_name("PANEL,...");
  line.custom(
          "--window", [&](const std::string& size) { options.window = parse_size(size); },
          "The window's size at the start")
      .value_name("WxH");
  line.number("--seconds", options.seconds, 0, 1e9, "End after playing for this many seconds");
  line.text("--screenshot", options.screenshot, "Save the last frame as a PNG picture")
      .value_name("FILE.png");
  line.text("--status-file", options.status_file,
            "Keep what the client is doing in this TOML file, for scripts")
      .value_name("FILE");
}

}  // namespace

std::optional<ClientOptions> parse_client_options(int argc, const char* const* argv) {
  ClientOptions options;
  CommandLine line("switchback-client", "Drives a vehicle on a Switchback server, in a window.");
  const auto connect =
      line.text("--connect", options.server, "The server to join; without one, the menu opens")
          .value_name("HOST:PORT")
          .shown_default("");
  const auto replay =
      line.text("--replay", options.replay, "Play a recording in place of joining a server")
          .value_name("FILE")
          .excludes(connect);
  const auto note_overrides = add_saved_options(line, options);
  add_session_options(line, options);
  add_security_options(line, options, connect);
  add_window_options(line, options);
  if (!line.parse(argc, argv)) return std::nullopt;
  note_overrides();
  if (replay.given() && options.replay.empty()) throw InputError("--replay: must name a file");
  check_outputs({{"--screenshot", options.screenshot, "a PNG picture", "\x89PNG"},
                 {"--status-file", options.status_file, "a status file", kStatusFileHeading}});
  options.menu = !connect.given() && !replay.given();
  options.connection.server = resolve_address(options.server);
  return options;
}

}  // namespace switchback::desktop
