// switchback-lab: checks, drives and measures vehicles, with no server.
#include <fmt/core.h>

#include <cstdio>
#include <string>
#include <vector>

#include "common/content/load.h"
#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/platform/log.h"
#include "common/program/command_line.h"
#include "server/modes/registry.h"
#include "server/tools/lab/curves.h"
#include "server/tools/lab/drive.h"
#include "server/tools/lab/input_script.h"
#include "server/tools/lab/measure_report.h"
#include "server/tools/lab/replay.h"
#include "server/tools/lab/stored_laps.h"

namespace switchback {
namespace {

CheckedFile check_any(const std::string& file) {
  const std::string lower = lower_case(file);
  if (!lower.ends_with(".csv") && !lower.ends_with(".tsv")) return check_file(file, level_tables());
  return {.summary = fmt::format("inputs, {} rows", load_input_script(file).size())};
}

int check(const std::vector<std::string>& files) {
  int status = 0;
  for (const std::string& file : files) {
    try {
      const CheckedFile checked = check_any(file);
      for (const std::string& warning : checked.warnings) {
        fmt::print(stderr, "warning: {}\n", warning);
      }
      fmt::print("{}: ok: {}\n", printable(file), checked.summary);
    } catch (const InputError& error) {
      fmt::print(stderr, "{}\n", error.what());
      status = 2;
    }
  }
  return status;
}

Vec2 parse_place(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) throw InputError("expected X,Y, not " + in_quotes(text));
  return {parse_number(trimmed(text.substr(0, comma)), -kMaxLevelSize, kMaxLevelSize),
          parse_number(trimmed(text.substr(comma + 1)), -kMaxLevelSize, kMaxLevelSize)};
}

Position parse_position(std::string_view text) {
  const std::size_t last = text.rfind(',');
  if (last == text.find(',')) return parse_place(text);
  return {parse_place(text.substr(0, last)),
          parse_number(trimmed(text.substr(last + 1)), -kMaxLevelSize, kMaxLevelSize)};
}

void add_vehicle_option(CommandLine& command, std::string& vehicle) {
  command.text("--vehicle", vehicle, "The vehicle: the name of a shipped one, or a vehicle file")
      .value_name("NAME|FILE")
      .required();
}

void add_drive_options(CommandLine& command, DriveOptions& options) {
  add_vehicle_option(command, options.vehicle);
  command.text("--level", options.level, "The level: the name of a shipped one, or a level file")
      .value_name("NAME|FILE")
      .required();
  command.number("--seconds", options.seconds, 0, 86400, "How long to drive, in simulated seconds")
      .shown_default("")
      .required();
  command
      .text("--out", options.out,
            "The log to write, with a row for each tick; - is standard output")
      .value_name("FILE.csv")
      .required();
  auto inputs =
      command.text("--inputs", options.inputs,
                   "The input script: a CSV file with the column time_s and one for each control");
  inputs.value_name("FILE.csv");
  auto ai = command.flag("--ai", options.ai,
                         "An AI driver laps the level's route, or cruises if it has none");
  ai.excludes(inputs);
  command
      .custom(
          "--to", [&](const std::string& text) { options.to = parse_place(text); },
          "The AI driver finds its way to this point instead, and stops there")
      .value_name("X,Y")
      .needs(ai);
  command
      .custom(
          "--at", [&](const std::string& text) { options.at = parse_position(text); },
          "Where the vehicle starts, in place of the first spawn point: on the ground at or below "
          "Z")
      .value_name("X,Y[,Z]");
  command.number("--lift", options.lift, 0, 1000,
                 "The height to drop the vehicle from, in meters above the ground");
  command.number("--probe-angle", options.probe_angle_deg, 0, 45,
                 "The angle by which the AI driver's obstacle probes turn outward, in degrees");
  command.number("--heading", options.heading_deg, -3600, 3600,
                 "The starting heading, in degrees counterclockwise from +x");
  command.number("--speed", options.speed, -kMaxSpeed, kMaxSpeed, "The starting speed, in m/s");
  command.number("--tick-rate", options.tick_rate, kMinTickRate, kMaxTickRate,
                 "The number of ticks in a simulated second");
  command.flag("--hash", options.hash, "Print the hash of the last state, as the C API gives it");
}

int run(int argc, char** argv) {
  CommandLine line("switchback-lab", "Checks, drives and measures vehicles, with no server.");
  std::vector<std::string> files;
  CommandLine checking = line.subcommand("check", "Report what is wrong or implausible in files");
  checking.text("files", files, "The vehicle files, level files or input scripts to check")
      .value_name("FILE")
      .required();

  DriveOptions drive_options;
  CommandLine driving = line.subcommand("drive", "Drive by a script or the AI, and log every tick");
  add_drive_options(driving, drive_options);

  std::string vehicle;
  bool json = false;
  CommandLine measuring =
      line.subcommand("measure", "Road-test a vehicle: acceleration, braking, cornering and ride");
  add_vehicle_option(measuring, vehicle);
  measuring.flag("--json", json, "Print JSON in place of a table");

  CommandLine curves = line.subcommand("curves", "Print a vehicle's engine and tire curves as CSV");
  add_vehicle_option(curves, vehicle);

  std::string recording;
  bool verify = false;
  CommandLine replaying = line.subcommand("replay", "Summarize a recording");
  replaying.text("file", recording, "A recording that switchback-server --record wrote")
      .value_name("FILE")
      .required();
  replaying.flag("--verify", verify,
                 "Simulate the recording again, and name the first tick that differs");

  StoredLapsOptions laps_options;
  CommandLine laps =
      line.subcommand("laps", "List a server's time trial laps, or write one as a recording");
  laps.text("folder", laps_options.state_dir, "The server's --state-dir")
      .value_name("FOLDER")
      .required();
  auto lap =
      laps.number("--lap", laps_options.lap, 1, 2'000'000'000, "The lap's number in the list");
  auto out = laps.text("--out", laps_options.out, "The recording to write");
  lap.shown_default("").needs(out);
  out.value_name("FILE.sbrec").needs(lap);

  if (!line.parse(argc, argv)) return 0;
  if (laps.chosen()) {
    fmt::print("{}", stored_laps(laps_options));
    return 0;
  }
  if (checking.chosen()) return check(files);
  if (replaying.chosen()) {
    const ReplayResult result = replay(recording, verify);
    fmt::print("{}", result.report);
    return result.agrees ? 0 : 1;
  }
  if (driving.chosen()) {
    run_drive(drive_options);
    return 0;
  }
  const VehicleParams params = load_vehicle(vehicle);
  if (curves.chosen()) {
    fmt::print("{}", curves_csv(params));
  } else {
    fmt::print("{}", (json ? json_report : table_report)(params.name, measure(params)));
  }
  return 0;
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) {
  return switchback::run_program("switchback-lab", [&] { return switchback::run(argc, argv); });
}
